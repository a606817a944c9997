"""What every optimiser yields."""

from collections.abc import Iterator
from typing import NamedTuple

from digitpad.common.arrays import Array, Floats
from digitpad.model.objective import Fit


class Step(NamedTuple):
    """One change of the parameters. Its arrays are never changed afterwards."""

    before: Floats  # theta before the step
    after: Floats
    batch: slice | Array  # the examples that it looked at
    fit: Fit  # of `before`, on that batch
    epochs: float  # passes through the training examples so far
    fit_after: Fit | None = None  # of `after`, if the optimiser measured that too


# None means "still working": it lets the caller pause or stop in the middle of a long step.
Steps = Iterator[Step | None]
