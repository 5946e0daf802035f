"""Sends requests over the native bridge, blocking or awaited, and puts their questions to the approver."""

import asyncio
import inspect
import itertools
import json
import os
import threading
import weakref
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from . import _native
from ._error import Error, error
from ._results import Question

Message: TypeAlias = dict[str, Any]
Approver: TypeAlias = Callable[[Question], bool]
AsyncApprover: TypeAlias = Callable[[Question], bool | Awaitable[bool]]


class Connection:
    """One bridge, for one browser. It is closed when nothing uses it any more, or when the interpreter ends."""

    def __init__(self) -> None:
        self._bridge = _native.Bridge()
        self._ids = itertools.count()
        self._browsers: list[int] = []
        self._finalizer = weakref.finalize(self, _close, self._bridge, self._browsers)

    @property
    def is_open(self) -> bool:
        return self._finalizer.alive

    def own(self, browser: int) -> int:
        """Has `close` end this browser in good order, with its logins and records written."""
        self._browsers.append(browser)
        return browser

    def close(self) -> None:
        self._finalizer()

    def send(self, request: Message, approver: AsyncApprover | None = None) -> Any:
        """What the request gives. An interrupt, or an exception of the approver's, cancels it."""
        request_id = next(self._ids)
        try:
            response = _decode(self._start({**request, "id": request_id}).wait())
            while approver and "question" in response:
                question = response["question"]
                response = _decode(self._start(_decision(question, approver(Question(question)))).wait())
        except BaseException:
            self._cancel(request_id)
            raise
        return _unwrap(response)

    async def send_async(self, request: Message, approver: AsyncApprover | None = None) -> Any:
        """The same for asyncio. Cancelling the task cancels the request."""
        request_id = next(self._ids)
        try:
            response = _decode(await _in_thread(self._start({**request, "id": request_id})))
            while approver and "question" in response:
                question = response["question"]
                answer = approver(Question(question))
                decision = _decision(question, await answer if inspect.isawaitable(answer) else answer)
                response = _decode(await _in_thread(self._start(decision)))
        except BaseException:
            self._cancel(request_id)
            raise
        return _unwrap(response)

    def _start(self, request: Message) -> _native.Pending:
        try:
            text = json.dumps(request, default=_plain, allow_nan=False)
        except (TypeError, ValueError, RecursionError) as cause:
            raise error("invalid_input", f"An argument cannot be written as JSON: {cause}") from None
        pending = self._bridge.start(text) if self.is_open else None
        if pending is None:
            raise _closed()
        return pending

    def _cancel(self, request_id: int) -> None:
        # The bridge does this at once, so there is no response to wait for.
        self._bridge.start(json.dumps({"op": "cancel", "request": request_id}))


def _close(bridge: _native.Bridge, browsers: list[int]) -> None:
    try:
        for browser in browsers:
            if pending := bridge.start(json.dumps({"op": "close", "browser": browser})):
                _unwrap(_decode(pending.wait()))
    finally:
        bridge.close()


async def _in_thread(pending: _native.Pending) -> str | None:
    """Waits in a thread of its own. In a pool, long waits would keep other calls from their responses."""
    loop = asyncio.get_running_loop()
    response: asyncio.Future[str | None] = loop.create_future()

    def deliver(text: str | None) -> None:
        if not response.cancelled():
            response.set_result(text)

    def wait() -> None:
        text = pending.wait()
        # The loop may have been closed since the call was cancelled.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(deliver, text)

    threading.Thread(target=wait, name="pagehand", daemon=True).start()
    return await response


def _decision(question: Message, answer: object) -> Message:
    # A coroutine that nobody awaited is true, and so is the string "no".
    if not isinstance(answer, bool):
        raise error("invalid_input", f"An approver must return True or False, not a {type(answer).__name__}.")
    return {"op": "decide", "question": question["id"], "allow": answer}


def _plain(value: object) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it holds a {type(value).__name__}")


def _decode(text: str | None) -> Message:
    if text is None:
        raise _closed()
    response: Message = json.loads(text)
    return response


def _unwrap(response: Message) -> Any:
    if failure := response.get("error"):
        raised = Error(failure["code"], failure["message"], failure.get("readings", ()))
        raised.status, raised.input_sent = failure.get("status"), failure.get("input_sent", False)
        raise raised
    return response["ok"]


def _closed() -> Error:
    return error("browser_unavailable", "This browser is closed, or belongs to the process that forked this one.")
