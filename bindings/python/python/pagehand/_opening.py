"""The requests that open a browser and its sessions."""

from collections.abc import Mapping

from ._connection import Message
from ._error import error
from ._options import ToolOptions

_TOOL_KEYS = {"only_tools": "only", "without_tools": "without", "browse": "browse"}


def launch(options: Mapping[str, object], has_approver: bool) -> Message:
    return {"op": "launch", "options": {**options, "ask": has_approver}}


def session(browser: int, private: bool, tools: ToolOptions) -> Message:
    if unknown := tools.keys() - _TOOL_KEYS.keys():
        raise error("invalid_input", f"A session takes no {min(unknown)}. Settings of its own need browser.context.")
    return {"op": "session", "browser": browser, "private": private, **_tool_keys(tools)}


def context(browser: int, options: Mapping[str, object], has_approver: bool) -> Message:
    settings = {key: value for key, value in options.items() if key not in _TOOL_KEYS}
    return {"op": "session", "browser": browser, "options": {**settings, "ask": has_approver}, **_tool_keys(options)}


def _tool_keys(options: Mapping[str, object]) -> Message:
    return {key: options.get(keyword) for keyword, key in _TOOL_KEYS.items()}
