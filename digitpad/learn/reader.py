"""The reader: an accurate model that also knows when to doubt, and can be taught."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from digitpad.basics import Array, Bytes, Floats
from digitpad.learn import doubt, teaching
from digitpad.learn.answer import Answer
from digitpad.learn.doubt import Shapes
from digitpad.learn.features.pairs import SINGLES
from digitpad.learn.model import Model
from digitpad.learn.objective import Objective

FAMILIAR = 0.5  # a mark within this squared distance of a taught example is not doubted


@dataclass(frozen=True, eq=False)
class Reader:
    model: Model
    shapes: Shapes
    bowl: Floats
    familiar: Floats | None = None  # the stroke directions of the taught examples

    @classmethod
    def measure(cls, model: Model, trained_on: Objective) -> Self:
        shapes = Shapes.measure(trained_on.rows[:, :SINGLES], trained_on.labels)
        return cls(model, shapes, teaching.measure_bowl(trained_on, model.theta))

    def answer(self, image: Bytes, model: Model | None = None) -> Answer:
        """The answer of any model, by default the reader's own. The reader judges whether it is a digit."""
        own = Answer(self.model, image)
        directions = own.features[:SINGLES].astype(np.float32)
        strange = self.shapes.distance(directions, own.digit) > doubt.STRANGE
        if strange and self.familiar is not None:
            strange = np.square(self.familiar - directions).sum(axis=1).min() > FAMILIAR
        return own.by(model or self.model, bool(strange))

    def taught(self, rows: Array, labels: Bytes) -> Self:
        """This reader after learning from the features of some examples, oldest first."""
        if not len(rows):
            return self
        # The same drawing taught again as another digit is a correction: only its last label counts.
        latest = sorted({row.tobytes(): index for index, row in enumerate(rows)}.values())
        theta = teaching.teach(self.model.theta, self.bowl, rows[latest], labels[latest])
        return replace(
            self, model=replace(self.model, theta=theta), familiar=rows[latest, :SINGLES] / np.float32(255)
        )
