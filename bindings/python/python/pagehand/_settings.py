"""Made from the library's table of options by crates/browser/tests/sdk/bindings.rs. Do not edit."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

FilePath: TypeAlias = str | PathLike[str]


class Settings(TypedDict, total=False):
    """The settings that a context may have too."""

    cdp_target: str
    policy: Literal["trusted", "standard", "strict", "unattended"]
    allow: Sequence[str]
    only: Sequence[str]
    secrets: FilePath | Mapping[str, Any]
    sensitive_fields: Sequence[str]
    ordinary_fields: Sequence[str]
    reach: Literal["page", "all"]
    tabs: bool
    responses: bool
    upload_root: FilePath
    download_dir: FilePath
    timeout: float
    idle: float
    reply_limit: float
    store: FilePath
    viewport: str
    scale: float
    mobile: bool
    touch: bool
    locale: str
    timezone: str
    user_agent: str
    color_scheme: Literal["light", "dark"]
    save_state: FilePath
    state: FilePath | Mapping[str, Any]
    proxy: str
    http_auth: Sequence[str]
    header: Sequence[str]
    trace: FilePath
    har: FilePath
    har_cookies: bool
    har_bodies: bool


class BrowserOptions(Settings, total=False):
    """The settings of a browser, and of its sessions."""

    data_dir: FilePath
    chrome: FilePath
    chrome_args: Sequence[str]
    isolated: bool
    require_profile: bool
    headed: bool
    trust_cert: Sequence[FilePath]
    extension: bool
    cdp: str
    grid: str
    cdp_headers: Mapping[str, str]
