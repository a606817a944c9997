"""A trained model: ten weight vectors, ten biases and the features that they apply to."""

from dataclasses import dataclass

import numpy as np

from digitpad.basics import DIGITS, SIDE, Array, Bytes, Floats, InputError
from digitpad.learn import objective
from digitpad.learn.features import FEATURES, FeatureMap
from digitpad.learn.softmax import softmax


@dataclass(frozen=True, eq=False)
class Model:
    theta: Floats  # (10, d + 1)
    features: str = "pixels"

    @classmethod
    def blank(cls, features: str) -> "Model":
        return cls(np.zeros((DIGITS, FEATURES[features].size + 1), np.float32), features)

    @property
    def weights(self) -> Floats:
        return self.theta[:, :-1]

    @property
    def bias(self) -> Floats:
        return self.theta[:, -1]

    @property
    def feature_map(self) -> FeatureMap:
        return FEATURES[self.features]

    def scores(self, images: Bytes) -> Floats:
        """(n, 10) scores of (n, 28, 28) images of bytes."""
        if images.dtype != np.uint8 or images.shape[1:] != (SIDE, SIDE):
            raise InputError(f"images must be uint8 of shape (n, 28, 28), not {images.dtype} {images.shape}.")
        return objective.scores(self.theta, self.feature_map.rows(images)).T

    def probabilities(self, images: Bytes) -> Floats:
        return softmax(self.scores(images).T).T

    def classify(self, images: Bytes) -> Array:
        digits: Array = self.scores(images).argmax(axis=1)
        return digits
