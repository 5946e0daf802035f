"""The keywords that calls take. The bridge checks them, and the manual says what each means."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

FilePath: TypeAlias = str | PathLike[str]
Shape: TypeAlias = Literal["mcp", "anthropic", "openai", "openai_responses"]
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


class _Settings(TypedDict, total=False):
    policy: Literal["strict", "standard", "trusted", "unattended"]
    allow: Sequence[str]
    only: Sequence[str]
    secrets: Mapping[str, Any]
    sensitive_fields: Sequence[str]
    ordinary_fields: Sequence[str]
    reach: Literal["page", "all"]
    tabs: bool
    responses: bool
    upload_root: FilePath
    download_dir: FilePath
    timeout: float
    idle: float
    store: FilePath
    viewport: str
    scale: float
    mobile: bool
    touch: bool
    locale: str
    timezone: str
    user_agent: str
    color_scheme: Literal["light", "dark"]
    state: FilePath | Mapping[str, Any]
    save_state: FilePath
    proxy: str
    http_auth: Sequence[str]
    header: Sequence[str]
    trace: FilePath
    har: FilePath
    har_cookies: bool
    har_bodies: bool
    cdp_target: str


class ContextOptions(_Settings, ToolOptions, total=False):
    """The settings of a context. Those that it leaves out come from the browser."""


class BrowserOptions(_Settings, total=False):
    """The settings of a browser, and of its sessions."""

    chrome: FilePath
    chrome_args: Sequence[str]
    cdp: str
    cdp_headers: Mapping[str, str]
    grid: str
    data_dir: FilePath
    isolated: bool
    headed: bool
    trust_cert: Sequence[FilePath]
    require_profile: bool
