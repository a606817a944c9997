"""How a model does on labelled digits, and where it goes wrong."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitpad.basics import DIGITS, Array, Floats
from digitpad.learn.data import Digits
from digitpad.learn.model import Model


@dataclass(frozen=True, eq=False)
class Evaluation:
    digits: Digits
    answers: Array
    confidence: Floats
    trained_on: int = 0  # how many of these images the model learned from

    @property
    def count(self) -> int:
        return len(self.digits)

    @property
    def accuracy(self) -> float:
        return int(self.confusion.trace()) / self.count

    @cached_property
    def confusion(self) -> Array:
        """(10, 10) counts: rows are true digits, columns are answers."""
        cells = self.digits.labels.astype(np.intp) * DIGITS + self.answers
        return np.bincount(cells, minlength=DIGITS**2).reshape(DIGITS, DIGITS)

    @property
    def recall(self) -> Floats:
        """Of each digit's images, the share that was recognised; NaN where it has none."""
        return self._right_share(axis=1)

    @property
    def precision(self) -> Floats:
        """Of the times that each digit was the answer, the share that was right; NaN if it never was."""
        return self._right_share(axis=0)

    def mistakes(self, cell: tuple[int, int] | None = None) -> Array:
        """Indices of the misread images, or of one cell of the confusion matrix; most confident first."""
        truth = self.digits.labels
        chosen = truth != self.answers if cell is None else (truth == cell[0]) & (self.answers == cell[1])
        indices = np.flatnonzero(chosen)
        return indices[np.argsort(-self.confidence[indices], kind="stable")]

    def _right_share(self, axis: int) -> Floats:
        with np.errstate(invalid="ignore"):
            share: Floats = self.confusion.diagonal() / self.confusion.sum(axis=axis)
        return share


def evaluate(model: Model, digits: Digits, seen: Array | None = None) -> Evaluation:
    """`seen` holds the fingerprints of the model's training images."""
    p = model.probabilities(digits.images)
    trained_on = 0 if seen is None else int(np.isin(digits.fingerprints(), seen).sum())
    return Evaluation(digits, p.argmax(axis=1), p.max(axis=1), trained_on)
