"""A model's weights as ten pictures."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from digitpad.basics import DIGITS, SIDE, Array, Floats, quantile
from digitpad.learn import objective
from digitpad.learn.data import Digits
from digitpad.learn.features import FEATURES, directions
from digitpad.learn.model import Model

SAMPLE = 600
_GLYPH = 20  # pixels along the side of one grid cell


class Heatmaps(NamedTuple):
    values: Floats  # (10, side, side)
    cells: int  # along a side: each has one value to read out
    quantity: str
    caption: str

    @property
    def limit(self) -> float:
        """A colour scale's end, which leaves out a few extreme values so that the rest can be seen."""
        sizes = abs(self.cell_values)
        return quantile(sizes, 0.995) or float(sizes.max())

    @property
    def cell_values(self) -> Floats:
        side = self.values.shape[1] // self.cells
        return self.values[:, side // 2 :: side, side // 2 :: side]


def weights(model: Model) -> Heatmaps:
    if model.feature_map.shape == (SIDE, SIDE):
        caption = "Ink on a blue pixel counts for that digit, and on a red pixel against it."
        return Heatmaps(model.weights.reshape(DIGITS, SIDE, SIDE), SIDE, "weight", caption)
    singles = np.prod(directions.SHAPE)
    caption = (
        "Each place's strongest weight: a stroke that way counts for the digit if blue, against it if red."
    )
    if pairs := model.feature_map.size - singles:
        caption += f" The {pairs} weights of pairs are not drawn."
    return Heatmaps(_as_strokes(model.weights[:, :singles]), directions.GRID, "weight", caption)


def responses(model: Model, digits: Digits) -> Heatmaps:
    """For any kind of features: the covariance of each pixel's ink with each score, over some images."""
    rows, ink = _sample(digits, model.features)
    scores = objective.scores(model.theta, rows)
    covariance = (scores - scores.mean(axis=0)) @ ink / len(ink)
    caption = (
        "Not weights: on test images, ink on a blue pixel goes with a higher score, and on a red one lower."
    )
    return Heatmaps(covariance.reshape(DIGITS, SIDE, SIDE), SIDE, "covariance", caption)


@lru_cache(len(FEATURES))
def _sample(digits: Digits, features: str) -> tuple[Array, Floats]:
    images = digits.images[:: 1 + len(digits) // SAMPLE]
    ink = FEATURES[features].view(images).reshape(len(images), -1) / np.float32(255)
    return FEATURES[features].rows(images), ink - ink.mean(axis=0)


def _as_strokes(weights: Floats) -> Floats:
    # A stroke has two edges that face opposite ways, so its weight is the sum of theirs.
    half = directions.DIRECTIONS // 2
    strokes = weights.reshape(DIGITS, 2, half, directions.GRID, directions.GRID).sum(axis=1)
    strongest = abs(strokes).argmax(axis=1)
    weight = np.take_along_axis(strokes, strongest[:, None], axis=1)[:, 0]

    y, x = np.indices((_GLYPH, _GLYPH)) - _GLYPH // 2
    cos, sin = (wave(directions.ANGLES[:half])[:, None, None] for wave in (np.cos, np.sin))
    off_line = np.hypot(x * cos + y * sin, np.maximum(abs(y * cos - x * sin) - 0.34 * _GLYPH, 0))
    glyphs = np.clip(0.13 * _GLYPH - off_line, 0, 1).astype(np.float32)
    tiles: Floats = glyphs[strongest] * weight[..., None, None]  # (digit, row, column, y, x)
    return tiles.transpose(0, 1, 3, 2, 4).reshape(DIGITS, directions.GRID * _GLYPH, -1)
