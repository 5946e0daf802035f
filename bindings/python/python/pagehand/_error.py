"""The one exception."""

from collections.abc import Sequence


class Error(Exception):
    """A call failed. `str()` is the text for a model, which says what to do."""

    code: str
    """The kind of failure, such as `not_found`, `stale_ref` or `denied`. Later releases may add codes."""

    readings: list[str]
    """What the steps of a failed batch or procedure had read."""

    status: int | None = None
    """The page's HTTP status, if a step failed since that was 400 or more."""

    input_sent: bool = False
    """Whether the call may have clicked or typed before it failed. If not, nothing is done twice by trying again."""

    def __init__(self, code: str, message: str, readings: Sequence[str] = ()) -> None:
        super().__init__(code, message)
        self.code = code
        self.readings = list(readings)

    def __str__(self) -> str:
        return str(self.args[1])


def error(code: str, message: str) -> Error:
    """A failure that the package meets by itself, worded as the bridge words its own."""
    return Error(code, f"error[{code}]: {message}")
