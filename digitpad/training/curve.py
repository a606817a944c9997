"""The training loss and accuracy of each step, in a table that stays small however long the run is."""

import numpy as np

from digitpad.common.arrays import Array, Floats

MOST_POINTS = 2000
WIDEST_REACH = 40  # points on each side, in a smoothed curve
UNMERGED = 200  # the first points, where the curve is steep

POINT = np.dtype([(name, np.float64) for name in ("step", "epoch", "seconds", "loss", "accuracy")])


class Curve:
    """A growing list of `POINT`s. When it is full, neighbouring points merge into their mean."""

    def __init__(self) -> None:
        self._points = np.empty(MOST_POINTS, POINT)
        self._count = 0
        self._steps_per_point = 1
        self._waiting, self._loss, self._accuracy = 0, 0.0, 0.0  # steps that are in no point yet

    @property
    def points(self) -> Array:
        return self._points[: self._count]  # safe to share: a written point never changes

    def add(self, step: int, epoch: float, seconds: float, loss: float, accuracy: float) -> None:
        waiting, loss, accuracy = self._waiting + 1, self._loss + loss, self._accuracy + accuracy
        if waiting < self._steps_per_point:
            self._waiting, self._loss, self._accuracy = waiting, loss, accuracy
            return
        self._points[self._count] = step, epoch, seconds, loss / waiting, accuracy / waiting
        self._count += 1
        self._waiting, self._loss, self._accuracy = 0, 0.0, 0.0
        if self._count == MOST_POINTS:
            self._halve()

    def _halve(self) -> None:
        first, merged = self._points[UNMERGED::2], self._points[UNMERGED + 1 :: 2].copy()
        for name in ("loss", "accuracy"):
            merged[name] = (first[name] + merged[name]) / 2
        kept = np.concatenate([self._points[:UNMERGED], merged])
        self._points, self._count = np.resize(kept, MOST_POINTS), len(kept)
        self._steps_per_point *= 2


def smoothed(values: Floats) -> Floats:
    """A centred mean that widens along the curve, so that the steep start is neither lagged nor flattened."""
    index = np.arange(len(values))
    reach = np.minimum(index // 5, WIDEST_REACH)
    start, stop = index - reach, np.minimum(index + reach + 1, len(values))
    running = np.concatenate([[0], np.cumsum(values)])
    means: Floats = (running[stop] - running[start]) / (stop - start)
    return means
