"""What calls give. Attributes hold page text with no boundary; `str()` of a `Result` or a `Reply` is for a model."""

from pathlib import Path
from typing import Any

from ._record import Record


class Rect(Record):
    """A box, in CSS pixels."""

    x: float
    y: float
    width: float
    height: float


class Entry(Record):
    """An element of the numbered list. `ref` names it as a target."""

    ref: int
    role: str
    name: str
    value: str | None
    states: list[str]
    link: str | None
    context: str | None
    scroll: str | None
    selector: str | None
    suggestions: list[str]
    offscreen: bool
    rect: Rect


class Image(Record):
    """A picture. Inside a notice its `data` is empty, and the result's own `images` has it."""

    media_type: str
    width: int
    height: int
    data: bytes


class Link(Record):
    """A link, with its absolute address."""

    url: str
    text: str


class Tab(Record):
    """A tab. `tab` is its number."""

    tab: int
    title: str
    url: str
    current: bool


class ElementReference(Record):
    """An element that a person picked. `to_dict()` gives the stored format."""

    version: int
    title: str
    url: str
    captured_at: str
    role: str
    name: str
    text: str
    context: str
    path: str
    rect: Rect
    fingerprint: str
    boundary: str | None
    screenshot: Path | None
    screenshot_omitted: str | None


class Picked(Record):
    """What a person picked. `ending` is `finished`, `page_changed`, `interrupted` or `timed_out`."""

    kind: str
    references: list[ElementReference]
    images: list[Image]
    lost: int
    cancelled: bool
    ending: str


class Notice(Record):
    """Something that happened beside the call, such as a `download_saved`. Other kinds' attributes are empty."""

    kind: str
    message: str | None
    dialog: str | None
    accepted: bool | None
    name: str | None
    path: Path | None
    host: str | None
    scheme: str | None
    reason: str | None
    url: str | None
    entry: Entry | None
    picks: Picked | None
    text: str | None
    parts: list[str]


class Result(Record):
    """What an action gives. `str()` is what a model is shown, with page text inside the boundary."""

    kind: str
    notices: list[Notice]
    images: list[Image]

    def __str__(self) -> str:
        return str(self._data["reply"])


class EarlierChanges(Record):
    """What changed between the last call and this one."""

    text: str
    added: list[Entry]
    removed: list[Entry]


class Outcome(Result):
    """What an action did: the new page if it `navigated`, and otherwise what changed."""

    url: str
    title: str
    navigated: bool
    status: int | None
    changed: bool
    text: str
    entries: list[Entry]
    added: list[Entry]
    removed: list[Entry]
    new_text: str
    passing_text: str
    earlier: EarlierChanges
    scrolled: bool
    unread: list[str]
    total: int | None
    next_offset: int | None
    settled: bool
    busy: str | None
    remark: str


class Reading(Result):
    """One chunk of a page as Markdown. `unread` has the reason for each part that could not be read."""

    url: str
    title: str
    markdown: str
    unread: list[str]
    total: int
    next_offset: int | None
    remark: str


class Snapshot(Result):
    """One page of the numbered list."""

    url: str
    title: str
    entries: list[Entry]
    unread: list[str]
    total: int
    next_offset: int | None


class Links(Result):
    """One page of a page's links."""

    url: str
    title: str
    links: list[Link]
    unread: list[str]
    total: int
    next_offset: int | None


class Screenshot(Result):
    """A picture for a model, with secrets blanked. `images[0].data` has the bytes."""

    media_type: str
    width: int
    height: int
    marks: list[Entry]
    remark: str


class RowSet(Record):
    """A table or a list of cards, with each row by its headers. `unread` says why rows may be missing."""

    kind: str
    url: str
    title: str
    headers: list[str]
    rows: list[dict[str, str]]
    footer: list[dict[str, str]]
    unread: list[str]
    total: int
    next_offset: int | None
    remark: str


class Rows(Result, RowSet):
    """What `rows` gives."""


class StepReport(Record):
    """A step in one round of a run. `status` is `done`, `unchanged`, `skipped` or `failed`."""

    label: str
    action: str
    status: str


class Run(Result):
    """A batch or a procedure that ran to its end."""

    readings: list[str]
    transcript: str
    steps: list[StepReport]
    tables: list[RowSet]


class Picks(Result, Picked):
    """What a person picked when asked."""


class Tabs(Result):
    """The open tabs."""

    tabs: list[Tab]


class Report(Result):
    """Lines of text: logs, the history, or the stored procedures."""

    lines: list[str]
    total: int
    next_offset: int | None
    remark: str


class Reply(Record):
    """The answer to a model's tool call. A failure is a reply too, with its code in `error`."""

    text: str
    images: list[Image]
    error: str | None

    def __str__(self) -> str:
        return self.text


class Question(Record):
    """What the agent wants to do: `open` a `url`, or `act` on an element there. `str()` words it for a person."""

    kind: str
    session: int
    url: str
    action: str | None
    phrase: str | None
    role: str | None
    name: str | None
    shown: str | None
    record: str | None
    input: str | None
    detail: str | None
    by_page: bool | None

    def __str__(self) -> str:
        return str(self._data["message"])


class Event(Record):
    """Something that happened in a session, such as a `navigation`. Other kinds' attributes are `None`."""

    kind: str
    time: str | None
    session: int
    call: int | None
    by: str | None
    name: str | None
    target: str | None
    step: str | None
    error: str | None
    took_ms: int | None
    question: Question | None
    allowed: bool | None
    asked: bool | None
    url: str | None
    holder: str | None
    state: str | None
    path: Path | None
    reason: str | None
    count: int | None


class Table(Record):
    """A table, with each row by its headers. `unread` says why rows may be missing."""

    headers: list[str]
    rows: list[dict[str, str]]
    footer: list[dict[str, str]]
    unread: list[str]


class Match(Record):
    """An element that a selector matched."""

    text: str
    links: list[str]
    attributes: dict[str, str]
    shown: bool


class Logins(Record):
    """Cookies and local storage. `state` is in Playwright's format, and `skipped` names what it lacks."""

    state: dict[str, Any]
    skipped: list[str]

    def __repr__(self) -> str:
        return "Logins(...)"


_KINDS: dict[str, type[Result]] = {
    kind.__name__.lower(): kind
    for kind in (Outcome, Reading, Snapshot, Links, Rows, Screenshot, Run, Picks, Tabs, Report)
}


def result(data: dict[str, Any]) -> Any:
    """The result of an action, in the class of its kind."""
    return _KINDS[data["kind"]](data)
