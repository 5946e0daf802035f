"""A session's actions, each as the request that it sends. An argument of `None` is left to its default."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from ._calls import Request
from ._options import Step, Target
from ._results import Links, Outcome, Picks, Reading, Report, Result, Rows, Run, Screenshot, Snapshot, Tabs, result
from ._settings import FilePath


def run(step: Step) -> Request[Result]:
    """Runs an action that is given as data, such as a step of the history."""
    return Request({"op": "run", "step": step}, result)


def _action(action: str, /, **arguments: object) -> Request[Any]:
    return run({**{key: value for key, value in arguments.items() if value is not None}, "action": action})


def open(url: str) -> Request[Outcome]:
    """Loads a URL, or a `/path` of the current site."""
    return _action("open", url=url)


def read(
    *,
    find: str | None = None,
    offset: int | None = None,
    limit: int | None = None,
    links: bool | None = None,
    main: bool | None = None,
    controls: bool | None = None,
    file: str | None = None,
    **target: Unpack[Target],
) -> Request[Reading]:
    """Reads the page or a target as Markdown, in chunks of `limit` characters.

    `find` gives only the passages that hold a text. `main` leaves out the site around the content, and `links=False`
    the addresses. `file` reads a download of the session.
    """
    return _action(
        "read", find=find, offset=offset, limit=limit, links=links, main=main, controls=controls, file=file, **target
    )


def snapshot(*, find: str | None = None, offset: int | None = None, **target: Unpack[Target]) -> Request[Snapshot]:
    """Lists what can be operated, in the page or in a target."""
    return _action("snapshot", find=find, offset=offset, **target)


def links(*, filter: str | None = None, regex: str | None = None, offset: int | None = None) -> Request[Links]:
    """Lists links. `filter`, a substring, and `regex` match the address or the text."""
    return _action("links", filter=filter, regex=regex, offset=offset)


def rows(
    *,
    columns: list[str] | None = None,
    where: dict[str, str] | None = None,
    all: bool | None = None,
    next: Target | None = None,
    offset: int | None = None,
    **target: Unpack[Target],
) -> Request[Rows]:
    """Reads the main table or list of cards, or a target's.

    `where` maps a header to its words, or to a comparison such as `">30"`. `all` scrolls through a virtual list, and
    `next` is a target that pages on.
    """
    return _action("rows", columns=columns, where=where, all=all, next=next, offset=offset, **target)


def responses(
    *, find: str | None = None, id: int | None = None, path: str | None = None, offset: int | None = None
) -> Request[Report]:
    """Lists, searches or reads the data that the page has fetched. It needs the option `responses`."""
    return _action("responses", find=find, id=id, path=path, offset=offset)


def forms(*, offset: int | None = None) -> Request[Snapshot]:
    """Lists form controls, each with a selector."""
    return _action("forms", offset=offset)


def screenshot(
    *,
    full_page: bool | None = None,
    marks: bool | None = None,
    zoom: Sequence[float] | None = None,
    **target: Unpack[Target],
) -> Request[Screenshot]:
    """Takes a picture of the viewport, a target or the full page. `marks` draws the refs on it.

    `zoom` enlarges a part of the viewport: left, top, right and bottom, in CSS pixels.
    """
    return _action("screenshot", full_page=full_page, marks=marks, zoom=zoom, **target)


def logs() -> Request[Report]:
    """Lists recent console errors and failed requests."""
    return _action("logs")


def click(
    *,
    button: Literal["left", "middle", "right"] | None = None,
    count: int | None = None,
    modifiers: Sequence[Literal["Alt", "Control", "Meta", "Shift"]] | None = None,
    x: float | None = None,
    y: float | None = None,
    hold_ms: int | None = None,
    **target: Unpack[Target],
) -> Request[Outcome]:
    """Clicks a target. `x` and `y` are CSS pixels within it, or within the viewport without one."""
    return _action("click", button=button, count=count, modifiers=modifiers, x=x, y=y, hold_ms=hold_ms, **target)


def fill(value: str, *, submit: bool | None = None, **target: Unpack[Target]) -> Request[Outcome]:
    """Replaces the content of a field. `"true"` and `"false"` set a checkbox, and `"$name"` is a secret."""
    return _action("fill", value=value, submit=submit, **target)


def write(
    value: str | None = None, *, over: str | None = None, submit: bool | None = None, **target: Unpack[Target]
) -> Request[Outcome]:
    """Types at the caret, or `over` given words, and keeps the rest."""
    return _action("write", value=value, over=over, submit=submit, **target)


def select(
    option: str | None = None, *, options: Sequence[str] | None = None, **target: Unpack[Target]
) -> Request[Outcome]:
    """Chooses by label or value. In a list of several, `option` adds one, and `options` leaves exactly those chosen."""
    return _action("select", option=option, options=options, **target)


def press(
    key: str, *, times: int | None = None, hold_ms: int | None = None, **target: Unpack[Target]
) -> Request[Outcome]:
    """Presses a key or a chord, such as `Control+a`, in a target or where the focus is."""
    return _action("press", key=key, times=times, hold_ms=hold_ms, **target)


def hover(*, x: float | None = None, y: float | None = None, **target: Unpack[Target]) -> Request[Outcome]:
    """Moves the pointer onto a target, or to `x` and `y` as for a click."""
    return _action("hover", x=x, y=y, **target)


def drag(
    *,
    to: Target | Mapping[str, Any] | None = None,
    by: Sequence[float] | None = None,
    via: Sequence[Sequence[float]] | None = None,
    x: float | None = None,
    y: float | None = None,
    **target: Unpack[Target],
) -> Request[Outcome]:
    """Drags a target `to` another, or `by` CSS pixels right and down. Both take `x` and `y`, as for a click.

    `via` lists points of the viewport to pass on the way to `to`.
    """
    return _action("drag", to=to, by=by, via=via, x=x, y=y, **target)


def scroll(
    to: Literal["top", "bottom", "up", "down", "left", "right"] | None = None,
    *,
    until: str | None = None,
    by: Sequence[float] | None = None,
    x: float | None = None,
    y: float | None = None,
    **target: Unpack[Target],
) -> Request[Outcome]:
    """Scrolls the page, or the scroller in or around a target. `until` goes on until that text is rendered.

    `by` turns the wheel instead, by CSS pixels right and down, over the target or at `x` and `y`.
    """
    return _action("scroll", to=to, until=until, by=by, x=x, y=y, **target)


def wait(
    *,
    selector: str | None = None,
    text: str | None = None,
    ms: int | None = None,
    gone: bool | None = None,
    changed: bool | None = None,
    timeout_ms: int | None = None,
) -> Request[Outcome]:
    """Waits for a selector or a text to appear, to be `gone` or to have `changed`; or for `ms` milliseconds."""
    return _action("wait", selector=selector, text=text, ms=ms, gone=gone, changed=changed, timeout_ms=timeout_ms)


def back() -> Request[Outcome]:
    """Goes back one page."""
    return _action("back")


def forward() -> Request[Outcome]:
    """Goes forward one page."""
    return _action("forward")


def reload() -> Request[Outcome]:
    """Loads the page again."""
    return _action("reload")


def dialog(*, accept: bool, text: str | None = None) -> Request[Outcome]:
    """Answers the open confirm or prompt."""
    return _action("dialog", accept=accept, text=text)


def upload(paths: Sequence[FilePath], **target: Unpack[Target]) -> Request[Outcome]:
    """Gives files of the `upload_root` to a file input, or to a button that opens a file chooser."""
    return _action("upload", paths=paths, **target)


def tabs() -> Request[Tabs]:
    """Lists the tabs. This and the three calls below need the option `tabs`."""
    return _action("tabs", op="list")


def open_tab(url: str) -> Request[Outcome]:
    """Loads a URL in a new tab."""
    return _action("tabs", op="open", url=url)


def switch_tab(tab: int) -> Request[Outcome]:
    """Goes on in the tab with this number."""
    return _action("tabs", op="switch", tab=tab)


def close_tab(tab: int | None = None) -> Request[Outcome]:
    """Closes the tab with this number, or the current one."""
    return _action("tabs", op="close", tab=tab)


def batch(steps: Sequence[Step] | None = None, *, offset: int | None = None) -> Request[Run]:
    """Runs steps, and stops at a failure. `offset` alone reads on in the last run's output."""
    return _action("batch", steps=steps, offset=offset)


def history(*, offset: int | None = None, last: int | None = None) -> Request[Report]:
    """Lists the steps that succeeded, with durable targets. Each line is a step in JSON."""
    return _action("history", offset=offset, last=last)


def handoff(reason: str | None = None) -> Request[Report]:
    """Gives the page to the person, until `resume`."""
    return _action("handoff", reason=reason)


def resume() -> Request[Outcome]:
    """Takes the page back from the person."""
    return _action("resume")


def pick(prompt: str | None = None) -> Request[Picks]:
    """Asks the person to point at elements, and waits."""
    return _action("pick", prompt=prompt)


def discard() -> Request[Report]:
    """Discards the tabs and the history, as the tool `browser_close` does. The next `open` starts anew."""
    return _action("close")


def store_procedure(
    name: str,
    steps: Sequence[Step],
    *,
    description: str | None = None,
    params: Sequence[Mapping[str, Any]] | None = None,
) -> Request[Report]:
    """Saves steps as a procedure. `<<name>>` in a step stands for one of the `params`."""
    return _action("store_procedure", name=name, steps=steps, description=description, params=params)


def list_procedures(*, offset: int | None = None) -> Request[Report]:
    """Lists the stored procedures."""
    return _action("run_procedure", offset=offset)


def run_procedure(name: str, params: Mapping[str, str] | None = None) -> Request[Run]:
    """Runs a stored procedure. Its `readings` have the whole of what it read."""
    return _action("run_procedure", name=name, params=params)


def edit_procedure(
    name: str,
    *,
    description: str | None = None,
    params: Sequence[Mapping[str, Any]] | None = None,
    steps: Sequence[Step] | None = None,
    rename: str | None = None,
    delete: bool | None = None,
) -> Request[Report]:
    """Replaces parts of a stored procedure, each as a whole, renames it or deletes it."""
    return _action(
        "edit_procedure", name=name, description=description, params=params, steps=steps, rename=rename, delete=delete
    )
