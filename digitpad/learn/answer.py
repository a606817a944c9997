"""A model's answer to one image, and the reasons for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from digitpad.basics import Bytes, Floats
from digitpad.learn import softmax
from digitpad.learn.model import Model


class Evidence(NamedTuple):
    """Why one digit scores above another: `pixels.sum() + bias` is the difference in their scores."""

    pixels: Floats  # (28, 28), over the model's view
    bias: float


@dataclass(frozen=True, eq=False)
class Answer:
    model: Model
    image: Bytes
    strange: bool = False  # it looks like no digit at all

    @cached_property
    def features(self) -> Floats:
        features: Floats = self.model.feature_map.rows(self.image[None])[0] / 255
        return features

    @cached_property
    def scores(self) -> Floats:
        return softmax.scores(self.model.theta, self.features[None])[:, 0]

    @cached_property
    def probabilities(self) -> Floats:
        return softmax.softmax(self.scores[:, None])[:, 0]

    @property
    def ranking(self) -> list[int]:
        return [int(digit) for digit in np.argsort(-self.scores, kind="stable")]

    @property
    def digit(self) -> int:
        return self.ranking[0]

    @property
    def doubt(self) -> bool:
        """Whether it looks like no digit, or the model gives its own answer less than even odds."""
        return self.strange or bool(self.probabilities.max() < 0.5)

    @cached_property
    def view(self) -> Bytes:
        """The picture that the features describe."""
        view: Bytes = self.model.feature_map.view(self.image[None])[0]
        return view

    def by(self, model: Model, strange: bool) -> "Answer":
        """Another model's answer to the same image."""
        other = Answer(model, self.image, strange)
        if model.features == self.model.features:
            vars(other)["features"] = self.features  # they are most of the work
        return other

    def evidence(self, rival: int) -> Evidence:
        """What speaks for the answer (positive) and for the rival digit (negative)."""
        difference = self.model.theta[self.digit].astype(np.float64) - self.model.theta[rival]
        pixels = self.model.feature_map.spread(self.view, difference[:-1] * self.features)
        return Evidence(pixels, float(difference[-1]))

    def __repr__(self) -> str:
        return f"<Answer {self.digit}{'?' * self.doubt}, probability {self.probabilities.max():.3f}>"
