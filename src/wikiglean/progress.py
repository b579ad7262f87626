"""How long work tells its caller where it is, since the library never prints."""

from typing import Protocol


class Progress(Protocol):
    """Called often during long work. It may raise `CancelledError` to stop that work.

    Calls with the same `step` update one bar; `total` is None where it is unknown.
    A call with `step` alone is a notice, such as "Waiting 5 s for the wiki".
    """

    def __call__(self, step: str, done: float | None = None, total: float | None = None) -> None: ...


def silent(step: str, done: float | None = None, total: float | None = None) -> None:
    """The default `Progress`."""
