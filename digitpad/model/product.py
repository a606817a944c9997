"""A matrix product that is quick for our shapes. `product(a, b)` equals `a @ b`."""

import numpy as np

from digitpad.common.arrays import Floats

TILE = 100  # with AVX-512, BLAS multiplies this many examples without copying them first, twice as fast
MOST_TILED_CLASSES = 12  # past this, a tile is too large for that


def product(left: Floats, right: Floats) -> Floats:
    (rows, inner), columns = left.shape, right.shape[1]
    result: Floats
    if _can_tile(examples=rows, classes=columns):  # scores: join those of each tile
        result = np.concatenate(right.T @ left.reshape(-1, TILE, inner).mT, axis=1).T
    elif _can_tile(examples=inner, classes=rows):  # a gradient: add up that of each tile
        result = (left.T.reshape(-1, TILE, rows).mT @ right.reshape(-1, TILE, columns)).sum(axis=0)
    elif columns < inner and rows > 1:  # store it by columns, since numpy is slow to sum along short rows
        result = (right.T @ left.T).T
    else:
        result = left @ right
    return result


def _can_tile(examples: int, classes: int) -> bool:
    return classes <= MOST_TILED_CLASSES and examples > TILE and examples % TILE == 0
