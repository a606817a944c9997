"""What training minimises: the mean loss, plus the L2 penalty l2 · ‖W‖² / 2n."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from digitpad.basics import Array, Bytes, Floats
from digitpad.learn import softmax
from digitpad.learn.parallel import blocks, in_parallel

BLOCK = 1200  # examples that are turned into floats at once, and used while still in the cache
TILE = 100  # BLAS multiplies tables this short without first copying them, nearly twice as fast


class Fit(NamedTuple):
    """How well some parameters fit some examples."""

    objective: float
    loss: float
    accuracy: float
    gradient: Floats


@dataclass(frozen=True, eq=False)
class Objective:
    rows: Bytes  # (n, d): features stay bytes, a quarter of the memory to hold and to read on each pass
    labels: Bytes
    l2: float = 0.0
    divisor: float = 255.0  # feature = byte / divisor

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def penalty(self) -> float:
        return self.l2 / len(self)

    def __call__(self, theta: Floats, batch: slice | Array = slice(None)) -> Fit:
        rows, labels = self.rows[batch], self.labels[batch]
        theta_for_bytes = for_bytes(theta, self.divisor)

        def add_up(block: slice) -> softmax.Totals:
            tiles = as_tiles(rows[block])
            return softmax.loss_and_gradient(theta_for_bytes, tiles, labels[block].reshape(tiles.shape[:-1]))

        loss, correct, gradient = map(
            _total, zip(*in_parallel(add_up, blocks(len(labels), BLOCK)), strict=True)
        )
        objective = loss = loss / len(labels)
        gradient = for_bytes(gradient, self.divisor) / len(labels)
        if self.l2:
            weights = theta[:, :-1]
            objective += self.penalty / 2 * float(np.vdot(weights, weights))
            gradient[:, :-1] += self.penalty * weights
        return Fit(objective, loss, correct / len(labels), gradient)

    def score(self, theta: Floats) -> tuple[float, float]:
        """The mean loss and the accuracy, at half the cost of a gradient. NaN without examples."""
        if not len(self):
            return np.nan, np.nan
        log_p = softmax.log_softmax(scores(theta, self.rows, self.divisor))
        loss = -log_p[self.labels, np.arange(len(self))].mean()
        return float(loss), float(np.mean(log_p.argmax(axis=0) == self.labels))


def scores(theta: Floats, rows: Bytes, divisor: float = 255.0) -> Floats:
    """The (10, n) scores of any number of examples."""
    theta_for_bytes = for_bytes(theta, divisor)

    def score(block: slice) -> Floats:
        return np.hstack(list(softmax.scores(theta_for_bytes, as_tiles(rows[block]))))

    return np.hstack(in_parallel(score, blocks(len(rows), BLOCK)))


def for_bytes(theta: Floats, divisor: float) -> Floats:
    """Dividing the weights comes to the same as dividing every feature, and there are far fewer."""
    scaled = theta * (1 / divisor)
    scaled[:, -1] = theta[:, -1]
    return scaled


def as_tiles(rows: Bytes) -> Floats:
    tile = len(rows) if len(rows) % TILE else TILE
    return rows.astype(np.float32).reshape(-1, tile, rows.shape[1])


def _total(parts: tuple[Any, ...]) -> Any:
    return sum(parts[1:], parts[0])
