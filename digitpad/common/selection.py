"""Some rows of a large array, without a copy of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from digitpad.common.arrays import Array


@dataclass(frozen=True, eq=False)
class Selection:
    """Acts like `source[indices]`. Indexing it gives a smaller selection; `np.asarray` makes the copy."""

    source: Array
    indices: Array

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, chosen: slice | Array) -> "Selection":
        return Selection(self.source, self.indices[chosen])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.source[self.indices], dtype)


Rows = Array | Selection


def select(source: Array, indices: Array) -> Rows:
    """A plain view if the indices count up one by one, or else a `Selection`."""
    if len(indices) and (np.diff(indices) == 1).all():
        return source[indices[0] : indices[-1] + 1]
    return Selection(source, indices)
