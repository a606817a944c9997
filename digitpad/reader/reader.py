"""The reader: an accurate model of digits that also knows when to doubt, and can be taught."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.features import FEATURES
from digitpad.features.pairs import SINGLES
from digitpad.model.answer import Answer
from digitpad.model.model import Model
from digitpad.model.novelty import Novelty
from digitpad.model.objective import Objective
from digitpad.reader import teaching

PRINCIPAL_COMPONENTS = 40  # of each digit
NOVELTY_LIMIT = 0.39
FAMILIAR = 0.5  # a mark within this squared distance of a taught example is not doubted


@dataclass(frozen=True, eq=False)
class Reader:
    """The shipped model, and what is kept of its training images: their variation and their curvature."""

    model: Model
    novelty: Novelty
    inverse_hessian_factor: Floats
    page_gate: Floats  # see gate.py
    canvas_gate: Floats
    taught_directions: Floats | None = None

    @classmethod
    def measure(cls, model: Model, trained_on: Objective) -> Self:
        """A reader without gates: training those takes a reader."""
        directions = np.asarray(trained_on.rows)[:, :SINGLES] / np.float32(255)
        novelty = Novelty.measure(directions, trained_on.labels, len(model.classes), PRINCIPAL_COMPONENTS)
        factor = teaching.inverse_hessian_factor(trained_on, model.theta).astype(np.float16)  # half the size
        return cls(model, novelty._replace(limit=NOVELTY_LIMIT), factor, np.empty(0), np.empty(0))

    def answer(self, image: Bytes, model: Model | None = None) -> Answer:
        """The answer of any model, by default the reader's own, with its doubt."""
        model = model or self.model
        if model.novelty:
            answer, directions = Answer.of(model, image), FEATURES["directions"].values(image[None])
            distance = model.novelty.distances(directions, np.array([answer.index]))[0]
            return replace(answer, novel=bool(distance > model.novelty.limit))
        own = Answer.of(self.model, image)
        novel = self.distances(own.features[None], np.array([own.index]))[0] > self.novelty.limit
        return replace(own, novel=bool(novel)).by(model)

    def distances(self, features: Floats, digits: Array) -> Floats:
        """How unlike its digit each image is. Past `novelty.limit`, it is doubted."""
        directions = features[:, :SINGLES]
        distances = self.novelty.distances(directions, digits)
        if self.taught_directions is not None:
            for index in np.flatnonzero(distances > self.novelty.limit):
                if np.square(self.taught_directions - directions[index]).sum(axis=1).min() <= FAMILIAR:
                    distances[index] = self.novelty.limit / 2
        return distances

    def taught(self, rows: Array, labels: Bytes) -> Self:
        """This reader after learning from the features of some examples, oldest first."""
        if not len(rows):
            return self
        # The same drawing taught again as another digit is a correction: only its last label counts.
        latest = sorted({row.tobytes(): index for index, row in enumerate(rows)}.values())
        features = rows[latest] / np.float32(255)
        factor = self.inverse_hessian_factor.astype(np.float32)
        theta = teaching.teach(self.model.theta, factor, features, labels[latest])
        return replace(self, model=replace(self.model, theta=theta), taught_directions=features[:, :SINGLES])
