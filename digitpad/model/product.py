"""A matrix product that is quick for our shapes. `product(a, b)` equals `a @ b`."""

import numpy as np

from digitpad.common.arrays import Floats

TILE = 100  # with AVX-512, BLAS multiplies this many examples without copying them first, twice as fast
MOST_TILED_CLASSES = 12  # past this, a tile is too large for that


def product(left: Floats, right: Floats) -> Floats:
    (rows, inner), columns = left.shape, right.shape[1]
    if _can_tile(examples=inner, classes=rows):  # a gradient: add up that of each tile
        result: Floats = (left.T.reshape(-1, TILE, rows).mT @ right.reshape(-1, TILE, columns)).sum(axis=0)
        return result
    tiles = left.reshape(-1, TILE, inner) if _can_tile(examples=rows, classes=columns) else left
    result = (tiles @ right).reshape(rows, columns)
    # Scores are stored by columns, since numpy is slow to sum along short rows.
    return np.asfortranarray(result) if columns < rows else result


def _can_tile(examples: int, classes: int) -> bool:
    return classes <= MOST_TILED_CLASSES and examples > TILE and examples % TILE == 0
