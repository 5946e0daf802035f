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
from ._options import BrowserOptions, ContextOptions, Shape, Step, Target, ToolOptions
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
    Rows,
    RowSet,
    StepReport,
    Result,
    Run,
    Screenshot,
    Snapshot,
    Tab,
    Table,
    Tabs,
)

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
    "RowSet",
    "Rows",
    "StepReport",
    "Result",
    "Run",
    "Screenshot",
    "Session",
    "Shape",
    "Snapshot",
    "Step",
    "Tab",
    "Table",
    "Tabs",
    "Target",
    "ToolOptions",
    "__version__",
]
