"""The twins of the blocking classes, for asyncio. Cancelling a task cancels the call that it awaits."""

import asyncio
from collections.abc import Generator
from typing import Any, Self, Unpack

from . import _actions, _opening, _requests
from ._calls import Caller, awaitable
from ._connection import AsyncApprover, Connection, Message
from ._error import error
from ._options import ContextOptions, ToolOptions
from ._settings import BrowserOptions


class AsyncHost(Caller):
    """See `Host`."""

    evaluate = awaitable(_requests.evaluate)
    add_init_script = awaitable(_requests.add_init_script)
    cdp = awaitable(_requests.cdp)
    url = awaitable(_requests.url)
    screenshot = awaitable(_requests.screenshot)
    pdf = awaitable(_requests.pdf)
    add_secret = awaitable(_requests.add_secret)
    state = awaitable(_requests.state)
    table = awaitable(_requests.table)
    matches = awaitable(_requests.matches)
    download = awaitable(_requests.download)
    adopt = awaitable(_requests.adopt)


class AsyncSession(Caller):
    """See `Session`."""

    number: int
    """What questions and events give as their `session`."""

    host: AsyncHost

    def __init__(self, connection: Connection, number: int, approver: AsyncApprover | None) -> None:
        super().__init__(connection, number, approver)
        self.number = number
        self.host = AsyncHost(connection, number, None)
        self._is_open = True

    run = awaitable(_actions.run)
    open = awaitable(_actions.open)
    read = awaitable(_actions.read)
    snapshot = awaitable(_actions.snapshot)
    links = awaitable(_actions.links)
    rows = awaitable(_actions.rows)
    responses = awaitable(_actions.responses)
    forms = awaitable(_actions.forms)
    screenshot = awaitable(_actions.screenshot)
    logs = awaitable(_actions.logs)
    click = awaitable(_actions.click)
    fill = awaitable(_actions.fill)
    write = awaitable(_actions.write)
    select = awaitable(_actions.select)
    press = awaitable(_actions.press)
    hover = awaitable(_actions.hover)
    drag = awaitable(_actions.drag)
    scroll = awaitable(_actions.scroll)
    wait = awaitable(_actions.wait)
    back = awaitable(_actions.back)
    forward = awaitable(_actions.forward)
    reload = awaitable(_actions.reload)
    dialog = awaitable(_actions.dialog)
    upload = awaitable(_actions.upload)
    tabs = awaitable(_actions.tabs)
    open_tab = awaitable(_actions.open_tab)
    switch_tab = awaitable(_actions.switch_tab)
    close_tab = awaitable(_actions.close_tab)
    batch = awaitable(_actions.batch)
    history = awaitable(_actions.history)
    handoff = awaitable(_actions.handoff)
    resume = awaitable(_actions.resume)
    pick = awaitable(_actions.pick)
    discard = awaitable(_actions.discard)
    store_procedure = awaitable(_actions.store_procedure)
    list_procedures = awaitable(_actions.list_procedures)
    run_procedure = awaitable(_actions.run_procedure)
    edit_procedure = awaitable(_actions.edit_procedure)

    tools = awaitable(_requests.tools)
    answer = awaitable(_requests.answer)
    call = awaitable(_requests.call)
    forget = awaitable(_requests.forget)
    events = awaitable(_requests.events)
    cancel = awaitable(_requests.cancel)
    live_view = awaitable(_requests.live_view)

    async def close(self) -> None:
        """Ends the session, and writes its logins and records. To do so again does nothing."""
        was_open, self._is_open = self._is_open, False
        if was_open and self._connection.is_open:
            await self._connection.send_async({"op": "close", "session": self.number})

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


class AsyncBrowser:
    """See `Browser`. It starts with `await` or `async with`, and its approver may be a coroutine function."""

    def __init__(self, *, approver: AsyncApprover | None = None, **options: Unpack[BrowserOptions]) -> None:
        self._approver = approver
        self._connection = Connection()
        self._launch: Message | None = _opening.launch(options, approver is not None)
        self._number: int | None = None

    async def session(self, *, private: bool = False, **tools: Unpack[ToolOptions]) -> AsyncSession:
        """A session in the browser's profile, or a `private` one with cookies and storage of its own."""
        return await self._open(_opening.session(self._started(), private, tools), self._approver)

    async def context(
        self, *, approver: AsyncApprover | None = None, **options: Unpack[ContextOptions]
    ) -> AsyncSession:
        """A private session with settings of its own. What it does not set comes from the browser."""
        approver = approver or self._approver
        return await self._open(_opening.context(self._started(), options, approver is not None), approver)

    async def close(self) -> None:
        """Ends the browser once logins and records are written, or leaves one that was attached to."""
        await asyncio.to_thread(self._connection.close)

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        launch, self._launch = self._launch, None
        if launch:
            try:
                self._number = self._connection.own((await self._connection.send_async(launch))["browser"])
            except BaseException:
                await self.close()
                raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def _started(self) -> int:
        if self._number is None:
            raise error("invalid_input", "The browser has not started. Use await or async with on it first.")
        return self._number

    async def _open(self, request: Message, approver: AsyncApprover | None) -> AsyncSession:
        return AsyncSession(self._connection, (await self._connection.send_async(request))["session"], approver)
