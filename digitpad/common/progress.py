"""How a long job reports its progress, and how it is cancelled."""

from collections.abc import Callable

# Told the share of a long job that is done. It may raise `Cancelled`.
Progress = Callable[[float], None]


class Cancelled(BaseException):
    """Raised by a `Progress` to end its job. Like KeyboardInterrupt, `except Exception` does not catch it."""


def ignore_progress(_share: float) -> None:
    """For callers that do not watch."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of `count` equal parts of a job."""
    return lambda share: progress((index + share) / count)
