"""A real Chromium browser for AI agents.

with pagehand.Browser(policy="trusted", isolated=True) as browser:
    session = browser.session()
    session.open("https://example.com")
    print(session.click(text="Learn more"))
"""

from ._asyncio import AsyncBrowser, AsyncHost, AsyncSession
from ._blocking import Browser, Host, Session
from ._error import Error
from ._native import __version__
from ._options import ContextOptions, Shape, Step, Target, ToolOptions
from ._results import (
    EarlierChanges,
    ElementReference,
    Entry,
    Event,
    Image,
    Link,
    Links,
    Logins,
    Match,
    Notice,
    Outcome,
    Picked,
    Picks,
    Question,
    Reading,
    Rect,
    Reply,
    Report,
    Result,
    Rows,
    RowSet,
    Run,
    Screenshot,
    Snapshot,
    StepReport,
    Tab,
    Table,
    Tabs,
)
from ._settings import BrowserOptions

__all__ = [
    "AsyncBrowser",
    "AsyncHost",
    "AsyncSession",
    "Browser",
    "BrowserOptions",
    "ContextOptions",
    "EarlierChanges",
    "ElementReference",
    "Entry",
    "Error",
    "Event",
    "Host",
    "Image",
    "Link",
    "Links",
    "Logins",
    "Match",
    "Notice",
    "Outcome",
    "Picked",
    "Picks",
    "Question",
    "Reading",
    "Rect",
    "Reply",
    "Report",
    "Result",
    "RowSet",
    "Rows",
    "Run",
    "Screenshot",
    "Session",
    "Shape",
    "Snapshot",
    "Step",
    "StepReport",
    "Tab",
    "Table",
    "Tabs",
    "Target",
    "ToolOptions",
    "__version__",
]
