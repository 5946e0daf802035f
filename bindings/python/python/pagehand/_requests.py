"""A session's requests that are no actions: tools for a model, events, and the host's handle."""

import base64
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ._calls import Request
from ._options import Shape
from ._results import Event, Logins, Match, Reply, Table

T = TypeVar("T")


def tools(shape: Shape) -> Request[list[dict[str, Any]]]:
    """The tools' definitions, as that API takes them."""
    return Request({"op": "tools", "shape": shape}, list)


def answer(shape: Shape, said: Mapping[str, Any] | Sequence[Mapping[str, Any]]) -> Request[list[dict[str, Any]]]:
    """Runs every tool call in a model's response, and gives the messages to append. None means no tool was called."""
    return Request({"op": "answer", "shape": shape, "said": said}, list)


def call(name: str, arguments: Mapping[str, Any] | None = None) -> Request[Reply]:
    """Runs one tool call of a model's. A failure does not raise: it is a reply for the model."""
    return Request({"op": "call", "name": name, "arguments": arguments}, Reply)


def forget() -> Request[None]:
    """Forgets what the model has been shown, after you have trimmed its conversation. Its old refs are refused."""
    return Request({"op": "forget"}, _as_given)


def events(wait: float = 0) -> Request[list[Event]]:
    """The events since this was last called. If there are none, it waits up to `wait` seconds for the first."""
    return Request({"op": "events", "wait": wait}, lambda events: [Event(event) for event in events])


def cancel() -> Request[int]:
    """Ends the calls that other threads or tasks have under way in this session, and says how many."""
    return Request({"op": "cancel"}, lambda done: int(done["cancelled"]))


def live_view() -> Request[str]:
    """The address at which a person watches this session and takes over. Keep it from the model."""
    return Request({"op": "live_view"}, lambda view: str(view["url"]))


def _host(method: str, convert: Callable[[Any], T], **arguments: object) -> Request[T]:
    return Request({"op": "host", "method": method, **arguments}, convert)


def _as_given(value: Any) -> Any:
    return value


def _bytes(file: Mapping[str, str]) -> bytes:
    return base64.b64decode(file["data"])


def evaluate(script: str, argument: object = None) -> Request[Any]:
    """A script's value. A promise is awaited, and a function is called with the argument."""
    return _host("evaluate", _as_given, script=script, argument=argument)


def add_init_script(script: str) -> Request[None]:
    """Runs a script before the page's own, in every new document."""
    return _host("add_init_script", _as_given, script=script)


def cdp(command: str, params: Mapping[str, Any] | None = None) -> Request[dict[str, Any]]:
    """The result of a DevTools command in the current tab."""
    return _host("cdp", _as_given, command=command, params=params)


def url() -> Request[str]:
    """The true address, with nothing masked."""
    return _host("url", str)


def screenshot(*, full_page: bool = False) -> Request[bytes]:
    """A PNG, with nothing blanked."""
    return _host("screenshot", _bytes, full_page=full_page)


def pdf() -> Request[bytes]:
    """The printed page."""
    return _host("pdf", _bytes)


def add_secret(name: str, value: str, hosts: Sequence[str]) -> Request[None]:
    """Adds a secret such as a one-time code, or gives one a new value, in this session alone."""
    return _host("add_secret", _as_given, name=name, value=value, hosts=hosts)


def state() -> Request[Logins]:
    """The cookies and the local storage."""
    return _host("state", Logins)


def table(selector: str) -> Request[Table]:
    """An HTML or ARIA table, with its spans filled in."""
    return _host("table", Table, selector=selector)


def matches(selector: str, attributes: Sequence[str] = ()) -> Request[list[Match]]:
    """Every match of a selector, with its text, its links and these attributes."""
    return _host("matches", lambda found: [Match(match) for match in found], selector=selector, attributes=attributes)


def download(timeout: float | None = None) -> Request[Path]:
    """The path of the next download, once it has ended. Click first, and ask afterwards."""
    return _host("download", Path, timeout=timeout)


def adopt(target: str) -> Request[None]:
    """Goes on in an open tab of an attached browser, by its CDP target id."""
    return _host("adopt", _as_given, target=target)
