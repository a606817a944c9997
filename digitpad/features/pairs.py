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

# (24, 432): principal components 2 to 25 of the uncentred directions of MNIST's training images,
# each scaled to a mean square of 1. (The first is just the average digit.)
# Saved models rely on these, so they never change.
PATTERNS: Floats = np.load(str(files("digitpad_resources") / "patterns.npy"))
GAIN = 10  # in bytes, for a product of 1

_FIRST, _SECOND = np.triu_indices(len(PATTERNS))
SINGLES = PATTERNS.shape[1]
SIZE = SINGLES + len(_FIRST)


def pairs(images: Bytes) -> Array:
    """(n, 28, 28) images to (n, SIZE) signed bytes: the directions, halved to fit, and then the products."""
    singles = directions.directions(images).reshape(len(images), -1).T
    amounts = PATTERNS @ singles.astype(np.float32)
    products = np.rint((GAIN * amounts)[_FIRST] * amounts[_SECOND]).clip(-127, 127)
    return np.concatenate([singles >> 1, products], dtype=np.int8, casting="unsafe").T


def attribute(image: Bytes, values: Floats) -> Floats:
    """Share each product's value between its two patterns, then among their directions and pixels."""
    parts = PATTERNS * directions.directions(image[None]).ravel().astype(np.float64)
    amounts = parts.sum(axis=1)
    halves = np.bincount(np.r_[_FIRST, _SECOND], np.tile(values[SINGLES:] / 2, 2))
    return directions.attribute(image, values[:SINGLES] + halves / np.where(amounts, amounts, 1) @ parts)


def draw(weights: Floats) -> Picture:
    values, cells, caption = directions.draw(weights[:, :SINGLES])
    return Picture(values, cells, f"{caption} The {SIZE - SINGLES} weights of pairs are not drawn.")


PAIRS = FeatureMap(
    "Direction pairs", (SIZE,), lambda images: pairs(upright(images)), upright, attribute, draw
)
