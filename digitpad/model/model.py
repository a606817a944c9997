"""A trained model, with all that is needed to use it."""

from dataclasses import dataclass

import numpy as np

from digitpad.common.arrays import SIDE, Array, Bytes, Floats
from digitpad.common.errors import InputError
from digitpad.features import FEATURES, FeatureMap
from digitpad.ink.framing import MNIST_FRAMING, Framing
from digitpad.model import blockwise
from digitpad.model.classes import DIGITS, Classes
from digitpad.model.novelty import Novelty
from digitpad.model.softmax import softmax


@dataclass(frozen=True, eq=False)
class Model:
    """A weight vector and a bias for each class, and how an image is turned into their features."""

    theta: Floats  # (classes, d + 1)
    features: str = "pixels"
    classes: Classes = DIGITS
    framing: Framing = MNIST_FRAMING  # the form of its training images
    novelty: Novelty | None = None  # a model of digits needs none: the shipped reader's serves it

    @classmethod
    def blank(cls, features: str = "pixels", classes: Classes = DIGITS) -> "Model":
        return cls(np.zeros((len(classes), FEATURES[features].size + 1), np.float32), features, classes)

    @property
    def weights(self) -> Floats:
        return self.theta[:, :-1]

    @property
    def bias(self) -> Floats:
        return self.theta[:, -1]

    @property
    def feature_map(self) -> FeatureMap:
        return FEATURES[self.features]

    @property
    def reads_digits(self) -> bool:
        return self.novelty is None

    def scores(self, images: Bytes) -> Floats:
        """(n, classes) scores of (n, 28, 28) images of bytes."""
        return blockwise.scores(self.theta, self.feature_map.rows(checked_images(images)))

    def probabilities(self, images: Bytes) -> Floats:
        return softmax(self.scores(images))

    def classify(self, images: Bytes) -> Array:
        """Each image's likeliest class, as an index into `classes`."""
        indices: Array = self.scores(images).argmax(axis=1)
        return indices


def checked_images(images: Array) -> Bytes:
    if images.dtype != np.uint8 or images.shape[1:] != (SIDE, SIDE):
        raise InputError(f"images must be uint8 of shape (n, 28, 28), not {images.dtype} {images.shape}.")
    return images
