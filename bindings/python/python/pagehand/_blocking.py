"""The blocking classes. Any thread may call them, and Ctrl-C cancels the call that it interrupts."""

from typing import Self, Unpack

from . import _actions, _opening, _requests
from ._calls import Caller, blocking
from ._connection import Approver, Connection, Message
from ._options import ContextOptions, ToolOptions
from ._settings import BrowserOptions


class Host(Caller):
    """The host's own handle on a session. No policy is asked and nothing is masked, so keep its results from a model."""

    evaluate = blocking(_requests.evaluate)
    add_init_script = blocking(_requests.add_init_script)
    cdp = blocking(_requests.cdp)
    url = blocking(_requests.url)
    screenshot = blocking(_requests.screenshot)
    pdf = blocking(_requests.pdf)
    add_secret = blocking(_requests.add_secret)
    state = blocking(_requests.state)
    table = blocking(_requests.table)
    matches = blocking(_requests.matches)
    download = blocking(_requests.download)
    adopt = blocking(_requests.adopt)


class Session(Caller):
    """One agent's tabs and history, from `Browser.session` or `Browser.context`. Its calls run in turn."""

    number: int
    """What questions and events give as their `session`."""

    host: Host

    def __init__(self, connection: Connection, number: int, approver: Approver | None) -> None:
        super().__init__(connection, number, approver)
        self.number = number
        self.host = Host(connection, number, None)
        self._is_open = True

    run = blocking(_actions.run)
    open = blocking(_actions.open)
    read = blocking(_actions.read)
    snapshot = blocking(_actions.snapshot)
    links = blocking(_actions.links)
    rows = blocking(_actions.rows)
    responses = blocking(_actions.responses)
    forms = blocking(_actions.forms)
    screenshot = blocking(_actions.screenshot)
    logs = blocking(_actions.logs)
    click = blocking(_actions.click)
    fill = blocking(_actions.fill)
    write = blocking(_actions.write)
    select = blocking(_actions.select)
    press = blocking(_actions.press)
    hover = blocking(_actions.hover)
    drag = blocking(_actions.drag)
    scroll = blocking(_actions.scroll)
    wait = blocking(_actions.wait)
    back = blocking(_actions.back)
    forward = blocking(_actions.forward)
    reload = blocking(_actions.reload)
    dialog = blocking(_actions.dialog)
    upload = blocking(_actions.upload)
    tabs = blocking(_actions.tabs)
    open_tab = blocking(_actions.open_tab)
    switch_tab = blocking(_actions.switch_tab)
    close_tab = blocking(_actions.close_tab)
    batch = blocking(_actions.batch)
    history = blocking(_actions.history)
    handoff = blocking(_actions.handoff)
    resume = blocking(_actions.resume)
    pick = blocking(_actions.pick)
    discard = blocking(_actions.discard)
    store_procedure = blocking(_actions.store_procedure)
    list_procedures = blocking(_actions.list_procedures)
    run_procedure = blocking(_actions.run_procedure)
    edit_procedure = blocking(_actions.edit_procedure)

    tools = blocking(_requests.tools)
    answer = blocking(_requests.answer)
    call = blocking(_requests.call)
    forget = blocking(_requests.forget)
    events = blocking(_requests.events)
    cancel = blocking(_requests.cancel)
    live_view = blocking(_requests.live_view)

    def close(self) -> None:
        """Ends the session, and writes its logins and records. To do so again does nothing."""
        was_open, self._is_open = self._is_open, False
        if was_open and self._connection.is_open:
            self._connection.send({"op": "close", "session": self.number})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Browser:
    """A Chromium, launched or attached to at once. Unless it is closed, it ends with its last user or the interpreter.

    The `approver` is asked whatever the policy leaves to a person, in the thread of the call that waits for it. With
    none, such a call is `denied`.
    """

    def __init__(self, *, approver: Approver | None = None, **options: Unpack[BrowserOptions]) -> None:
        self._approver = approver
        self._connection = connection = Connection()
        try:
            self._number = connection.own(connection.send(_opening.launch(options, approver is not None))["browser"])
        except BaseException:
            connection.close()
            raise

    def session(self, *, private: bool = False, **tools: Unpack[ToolOptions]) -> Session:
        """A session in the browser's profile, or a `private` one with cookies and storage of its own."""
        return self._open(_opening.session(self._number, private, tools), self._approver)

    def context(self, *, approver: Approver | None = None, **options: Unpack[ContextOptions]) -> Session:
        """A private session with settings of its own. What it does not set comes from the browser."""
        approver = approver or self._approver
        return self._open(_opening.context(self._number, options, approver is not None), approver)

    def close(self) -> None:
        """Ends the browser once logins and records are written, or leaves one that was attached to."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self, request: Message, approver: Approver | None) -> Session:
        return Session(self._connection, self._connection.send(request)["session"], approver)
