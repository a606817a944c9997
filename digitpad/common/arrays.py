"""The size of an image, and names for the kinds of array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

SIDE = 28
PIXELS = SIDE * SIDE

Bytes = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Array = NDArray[Any]


def quantile(values: Array, share: float) -> float:
    """The value that this share lies below. numpy's own is too slow to call on every frame."""
    index = int(share * (values.size - 1))
    return float(np.sort(values, axis=None)[index])  # `partition` is slower when many values are equal


def medians(rows: Array) -> Floats:
    """(n, 1): the median of each row. numpy's own takes ten times as long on a few short rows."""
    ordered, length = np.sort(rows), rows.shape[1]
    lower, upper = ordered[:, (length - 1) // 2], ordered[:, length // 2]
    middles: Floats = (lower / 2 + upper / 2)[:, None]
    return middles


def blocks(count: int, size: int) -> list[slice]:
    """Slices that cover `count` items, `size` at a time."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def evenly_spaced(count: int, most: int) -> Array:
    """The indices of at most `most` of `count` items, spread from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)
