"""Stroke directions, and products of their main patterns.

A weight says "this stroke speaks for a 9". The weight of a product can say "this stroke speaks for a 9 only
together with that one", which lets one weight vector hold many ways of writing a digit.
"""

from importlib.resources import files

import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.features import directions
from digitpad.features.feature_map import FeatureMap, Picture
from digitpad.features.upright import upright

# (44, 432): principal components 2 to 45 of the uncentred directions of MNIST's training images,
# each scaled to a mean square of 1. (The first is just the average digit.)
# Saved models rely on these, so they never change.
PATTERNS: Floats = np.load(str(files("digitpad_resources") / "patterns.npy"))
GAIN = 10  # in bytes, for a product of 1

SINGLES = PATTERNS.shape[1]


class Pairs:
    """The directions, and every product of two of the first so many patterns."""

    def __init__(self, count: int) -> None:
        self._patterns = PATTERNS[:count]
        self._first, self._second = np.triu_indices(count)

    def feature_map(self, label: str) -> FeatureMap:
        return FeatureMap(
            label, (SINGLES + len(self._first),), self.extract, upright, self.attribute, self.draw
        )

    def extract(self, images: Bytes) -> Array:
        """(n, 28, 28) images to signed bytes: the directions, halved to fit, and then the products."""
        singles = directions.directions(upright(images)).reshape(len(images), -1).T
        amounts = self._patterns @ singles.astype(np.float32)
        products = np.rint((GAIN * amounts)[self._first] * amounts[self._second]).clip(-127, 127)
        return np.concatenate([singles >> 1, products], dtype=np.int8, casting="unsafe").T

    def attribute(self, image: Bytes, values: Floats) -> Floats:
        """Share each product's value between its two patterns, then among their directions and pixels."""
        parts = self._patterns * directions.directions(image[None]).ravel().astype(np.float64)
        amounts = parts.sum(axis=1)
        halves = np.bincount(np.r_[self._first, self._second], np.tile(values[SINGLES:] / 2, 2))
        return directions.attribute(image, values[:SINGLES] + halves / np.where(amounts, amounts, 1) @ parts)

    def draw(self, weights: Floats) -> Picture:
        values, cells, caption = directions.draw(weights[:, :SINGLES])
        return Picture(values, cells, f"{caption} The {len(self._first)} weights of pairs are not drawn.")


PAIRS = Pairs(24).feature_map("Direction pairs")
MORE_PAIRS = Pairs(len(PATTERNS)).feature_map("More direction pairs")
