"""The keywords that calls take. The bridge checks them, and the manual says what each means."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from ._settings import Settings

Shape: TypeAlias = Literal["mcp", "anthropic", "openai", "openai_responses", "gemini"]
Step: TypeAlias = Mapping[str, Any]
"""An `action` with its arguments, such as `{"action": "click", "text": "OK"}`."""


# `in` is a keyword, so no class can declare it.
_InRecord = TypedDict("_InRecord", {"in": str}, total=False)


class Target(_InRecord, total=False):
    """An element: exactly one of `ref`, `selector`, `text` and `locator`, or a cell by `in` and `column`.

    `role`, `in`, `column` and `nth` narrow it. As a keyword argument, `in` is written `**{"in": "Insulin"}`.
    """

    ref: int
    selector: str
    text: str
    locator: Mapping[str, Any]
    role: str
    column: str
    nth: int


class ToolOptions(TypedDict, total=False):
    """Which tools a session offers to a model. `browse` folds the `browser_*` tools into one."""

    only_tools: Sequence[str]
    without_tools: Sequence[str]
    browse: bool


class ContextOptions(Settings, ToolOptions, total=False):
    """The settings of a context. Those that it leaves out come from the browser."""
