"""What training minimises: the mean loss of n examples, plus the L2 penalty l2 · ‖W‖² / 2n."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Array, Floats
from digitpad.common.selection import Rows
from digitpad.model import blockwise


class Fit(NamedTuple):
    """How well some parameters fit some examples."""

    objective: float
    loss: float
    accuracy: float
    gradient: Floats  # of the objective


@dataclass(frozen=True, eq=False)
class Objective:
    """The training examples, and the strength of the penalty on large weights."""

    rows: Rows  # (n, d) bytes; a feature is its byte divided by `divisor`
    labels: Array
    l2: float = 0.0
    divisor: float = 255.0

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def penalty(self) -> float:
        return self.l2 / len(self)

    def fit(self, theta: Floats, batch: slice | Array = slice(None)) -> Fit:
        """Measure the parameters on a batch of the examples; by default on all."""
        labels = self.labels[batch]
        totals = blockwise.loss_and_gradient(theta, self.rows[batch], labels, self.divisor)
        objective = loss = totals.loss / len(labels)
        gradient = totals.gradient / len(labels)
        if self.l2:
            weights = theta[:, :-1]  # the biases are not penalised
            objective += self.penalty / 2 * float(np.vdot(weights, weights))
            gradient[:, :-1] += self.penalty * weights
        return Fit(objective, loss, totals.correct / len(labels), gradient)
