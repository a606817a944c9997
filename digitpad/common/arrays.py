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
    return float(np.partition(values, index, axis=None)[index])


def blocks(count: int, size: int) -> list[slice]:
    """Slices that cover `count` items, `size` at a time."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def evenly_spaced(count: int, most: int) -> Array:
    """The indices of at most `most` of `count` items, spread from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)
