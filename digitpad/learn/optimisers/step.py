"""What every optimiser yields."""

from collections.abc import Iterator
from typing import NamedTuple

from digitpad.basics import Floats
from digitpad.learn.objective import Fit


class Step(NamedTuple):
    theta: Floats  # the parameters after the step; never changed afterwards
    fit: Fit  # on the examples that the step used
    epochs: float  # passes through the training examples so far
    fit_came_first: bool = False  # it was measured before the step, rather than after


# None means "still working": it lets the caller pause or stop in the middle of a long step.
Steps = Iterator[Step | None]
