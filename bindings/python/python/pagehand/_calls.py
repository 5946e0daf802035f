"""Makes a blocking method and an asyncio method from one description of a request."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from ._connection import AsyncApprover, Connection, Message

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Request(Generic[T]):
    """A request of the bridge without its session, and what makes the result from its response."""

    message: Message
    convert: Callable[[Any], T]


class Caller:
    """What a session and its host's handle have in common."""

    def __init__(self, connection: Connection, number: int, approver: AsyncApprover | None) -> None:
        self._connection = connection
        self._number = number
        self._approver = approver


def blocking(describe: Callable[P, Request[T]]) -> Callable[Concatenate[Caller, P], T]:
    def method(self: Caller, /, *args: P.args, **kwargs: P.kwargs) -> T:
        request = describe(*args, **kwargs)
        return request.convert(self._connection.send({**request.message, "session": self._number}, self._approver))

    return _documented(method, describe)


def awaitable(describe: Callable[P, Request[T]]) -> Callable[Concatenate[Caller, P], Coroutine[Any, Any, T]]:
    async def method(self: Caller, /, *args: P.args, **kwargs: P.kwargs) -> T:
        request = describe(*args, **kwargs)
        message = {**request.message, "session": self._number}
        return request.convert(await self._connection.send_async(message, self._approver))

    return _documented(method, describe)


def _documented(method: F, describe: Callable[..., Any]) -> F:
    """Gives a method the name, the docstring and the signature that `help` should show."""
    functools.update_wrapper(method, describe, assigned=("__name__", "__qualname__", "__doc__"))
    described = inspect.signature(describe)
    parameters = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY), *described.parameters.values()]
    (returned,) = described.return_annotation.__args__
    vars(method)["__signature__"] = inspect.Signature(parameters, return_annotation=returned)
    return method
