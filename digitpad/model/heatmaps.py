"""A model as one picture for each class."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from digitpad.common.arrays import SIDE, Array, Floats, evenly_spaced, quantile
from digitpad.model import blockwise
from digitpad.model.classes import Classes
from digitpad.model.examples import Examples
from digitpad.model.model import Model
from digitpad.model.softmax import softmax

SAMPLE_PER_CLASS = 60
LARGEST_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Heatmaps:
    """A signed picture for each class, and the words that say what they show."""

    values: Floats  # (classes, side, side)
    classes: Classes
    cells: int  # along a side: each has one value to read out, and may be drawn with many pixels
    quantity: str
    caption: str

    @cached_property
    def limit(self) -> float:
        """A colour scale's end, which leaves out a few extreme values so that the rest can be seen."""
        sizes = abs(self.cell_values)
        return quantile(sizes, 0.995) or float(sizes.max())

    @property
    def cell_values(self) -> Floats:
        side = self.values.shape[1] // self.cells
        return self.values[:, side // 2 :: side, side // 2 :: side]


def weights(model: Model) -> Heatmaps:
    values, cells, caption = model.feature_map.picture(model.weights)
    return Heatmaps(values, model.classes, cells, "weight", caption)


def shapes(model: Model, examples: Examples) -> Heatmaps:
    """For any features: the mean of some images, each weighted by its probability of being the class."""
    rows, ink = _sample(examples, len(model.classes), model.features)
    p = softmax(blockwise.scores(model.theta, rows))
    means = p.T @ ink / np.maximum(p.sum(axis=0), 1e-9)[:, None]
    caption = "Not the weights: the average image that is read as each class. Blue is more ink than usual."
    return Heatmaps(means.reshape(-1, SIDE, SIDE), model.classes, SIDE, "ink", caption)


@lru_cache(2)
def _sample(examples: Examples, classes: int, features: str) -> tuple[Array, Floats]:
    """Some images' features, and their ink less the mean image's."""
    images = examples.images[evenly_spaced(len(examples), min(SAMPLE_PER_CLASS * classes, LARGEST_SAMPLE))]
    ink = images.reshape(len(images), -1) / np.float32(255)
    return Model.blank(features).feature_map.rows(images), ink - ink.mean(axis=0)
