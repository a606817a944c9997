"""How a model does on labelled images, and where it goes wrong."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitpad.common.arrays import Array, Floats
from digitpad.common.errors import InputError
from digitpad.common.wording import listed
from digitpad.model.classes import Classes
from digitpad.model.examples import Examples
from digitpad.model.model import Model


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Some examples, and a model's answer to each. Labels and answers are indices into its classes."""

    examples: Examples
    answers: Array
    confidence: Floats  # the probability of each answer
    trained_on: int = 0  # how many of these images the model learned from

    @property
    def classes(self) -> Classes:
        return self.examples.classes

    @property
    def count(self) -> int:
        return len(self.examples)

    @property
    def accuracy(self) -> float:
        return int(self.confusion.trace()) / self.count

    @cached_property
    def confusion(self) -> Array:
        """Counts, with a row for each true class and a column for each answer."""
        size = len(self.classes)
        cells = self.examples.labels.astype(np.intp) * size + self.answers
        return np.bincount(cells, minlength=size**2).reshape(size, size)

    @cached_property
    def recall(self) -> Floats:
        """Of each class's images, the share that was recognised; NaN where it has none."""
        return self._right_share(axis=1)

    @cached_property
    def precision(self) -> Floats:
        """Of the times that each class was the answer, the share that was right; NaN if it never was."""
        return self._right_share(axis=0)

    def mistakes(self, cell: tuple[int, int] | None = None) -> Array:
        """Indices of the misread images, or of one cell of the confusion matrix; most confident first."""
        truth = self.examples.labels
        chosen = truth != self.answers if cell is None else (truth == cell[0]) & (self.answers == cell[1])
        indices = np.flatnonzero(chosen)
        return indices[np.argsort(-self.confidence[indices], kind="stable")]

    def _right_share(self, axis: int) -> Floats:
        with np.errstate(invalid="ignore"):
            share: Floats = self.confusion.diagonal() / self.confusion.sum(axis=axis)
        return share


def evaluate(model: Model, examples: Examples, seen: Array | None = None) -> Evaluation:
    """Classes are matched by name. `seen` holds the fingerprints of the model's training images."""
    if unknown := [name for name in examples.present if name not in model.classes]:
        raise InputError(
            f"the data has classes that the model does not: {listed(unknown)}. "
            f"The model's are {listed(model.classes, 10)}."
        )
    p = model.probabilities(examples.images)
    trained_on = 0 if seen is None else int(np.isin(examples.fingerprints(), seen).sum())
    return Evaluation(examples.with_classes(model.classes), p.argmax(axis=1), p.max(axis=1), trained_on)
