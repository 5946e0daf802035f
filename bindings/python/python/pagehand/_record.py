"""Attributes over the bridge's JSON."""

import base64
import inspect
from collections.abc import Callable
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin


class Record:
    """A result. A subclass annotates the keys of its JSON, and each becomes a read-only attribute.

    A value is converted only when it is asked for, so a long list that nobody reads costs nothing.
    """

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def __init_subclass__(cls) -> None:
        for key, kind in inspect.get_annotations(cls).items():
            setattr(cls, key, _attribute(key, _converter(kind)))

    def to_dict(self) -> dict[str, Any]:
        """The JSON that the attributes are read from."""
        return self._data

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other._data == self._data

    def __repr__(self) -> str:
        shown = (f"{key}={value!r}" for key, value in self._data.items() if key not in ("reply", "images", "data"))
        return f"{type(self).__name__}({', '.join(shown)})"


def _attribute(key: str, convert: Callable[[Any], Any]) -> property:
    return property(lambda record: convert(record._data.get(key)))


def _converter(kind: Any) -> Callable[[Any], Any]:
    """From JSON to the annotated type. The bridge leaves out some keys whose values are null or empty."""
    if get_origin(kind) is list:
        item = _converter(get_args(kind)[0])
        return lambda values: [item(value) for value in values or ()]
    if get_origin(kind) is UnionType:
        (present,) = (_converter(part) for part in get_args(kind) if part is not NoneType)
        return lambda value: None if value is None else present(value)
    if kind is bytes:
        return lambda value: base64.b64decode(value or "")
    if kind is Path or (get_origin(kind) is None and inspect.isclass(kind) and issubclass(kind, Record)):
        return lambda value: kind(value)
    return lambda value: value
