"""A model's answer to one image, and the reasons for it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.model import softmax
from digitpad.model.model import Model

EVEN_ODDS = 0.5


class Evidence(NamedTuple):
    """Why one class scores above another: `pixels.sum() + bias` is the difference in their scores."""

    pixels: Floats  # (28, 28), over the model's view
    bias: float


@dataclass(frozen=True, eq=False)
class Answer:
    """An image, its features, and what a model makes of them."""

    model: Model
    image: Bytes
    features: Floats
    novel: bool = False  # it looks like none of the model's classes

    @classmethod
    def of(cls, model: Model, image: Bytes) -> "Answer":
        return cls(model, image, model.feature_map.values(image[None])[0])

    def by(self, model: Model) -> "Answer":
        """Another model's answer to the same image, which is as novel to it as to this one."""
        same_features = model.features == self.model.features
        return (
            replace(self, model=model)
            if same_features
            else replace(Answer.of(model, self.image), novel=self.novel)
        )

    @cached_property
    def scores(self) -> Floats:
        scores: Floats = softmax.scores(self.model.theta, self.features[None])[0]
        return scores

    @cached_property
    def probabilities(self) -> Floats:
        return softmax.softmax(self.scores)

    @cached_property
    def ranking(self) -> list[int]:
        """The classes' indices, likeliest first."""
        return [int(index) for index in np.argsort(-self.scores, kind="stable")]

    @property
    def index(self) -> int:
        return self.ranking[0]

    @property
    def label(self) -> str:
        return self.model.classes[self.index]

    @property
    def digit(self) -> int:
        """The label as a number or, if it is a word, its index."""
        return int(self.label) if self.label.isdecimal() else self.index

    @property
    def doubt(self) -> bool:
        """Whether it looks like no class, or the model gives its own answer no better than even odds."""
        return self.novel or bool(self.probabilities.max() <= EVEN_ODDS)

    @cached_property
    def view(self) -> Bytes:
        """The picture that the features describe."""
        view: Bytes = self.model.feature_map.view(self.image[None])[0]
        return view

    def evidence(self, rival: int) -> Evidence:
        """What speaks for the answer (positive) and for the rival class (negative)."""
        difference = self.model.theta[self.index].astype(np.float64) - self.model.theta[rival]
        pixels = self.model.feature_map.attribute(self.image, difference[:-1] * self.features)
        return Evidence(pixels, float(difference[-1]))

    def __repr__(self) -> str:
        return f"<Answer {self.label}{'?' * self.doubt}, probability {self.probabilities.max():.3f}>"
