"""The few names that every layer shares."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIDE = 28
PIXELS = SIDE * SIDE
DIGITS = 10

Bytes = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Array = NDArray[Any]

# Told the share of a long job that is done. It may raise `Cancelled`.
Progress = Callable[[float], None]


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says what and why, and needs no traceback."""


def percent(share: float | None, decimals: int = 2) -> str:
    """A share as people read it, or a dash if it is unknown."""
    return "-" if share is None or np.isnan(share) else f"{share:.{decimals}%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def ignore_progress(_share: float) -> None:
    """For callers that do not watch."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of `count` equal parts of a job."""
    return lambda share: progress((index + share) / count)


class Cancelled(BaseException):
    """Raised by a `Progress` to end its job. Like KeyboardInterrupt, no handler of errors catches it."""


def quantile(values: Array, share: float) -> float:
    """The value that this share lies below. numpy's own is too slow to call on every frame."""
    index = int(share * (values.size - 1))
    return float(np.partition(values, index, axis=None)[index])
