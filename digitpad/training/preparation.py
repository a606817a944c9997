"""From a dataset to what training reads. It yields often, so that Stop never waits long."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from digitpad.common.arrays import PIXELS, SIDE, Array, Bytes, blocks
from digitpad.common.selection import Rows, select
from digitpad.features import FEATURES, FeatureMap
from digitpad.ink.styles import Skeleton
from digitpad.model.examples import Examples
from digitpad.model.model import Model
from digitpad.model.novelty import Novelty
from digitpad.model.objective import Objective
from digitpad.training import augmentation
from digitpad.training.data import Dataset
from digitpad.training.recipe import Recipe

BETWEEN_YIELDS = 2000  # images: a few hundredths of a second
SAMPLE_PER_CLASS = 50  # for a model's novelty and its average images


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The examples of one run: some of a dataset's, and then any that were made up for it."""

    objective: Objective
    source: Bytes  # the dataset's images
    indices: Array  # which of them are used
    made_up: Bytes

    def images(self, chosen: Array) -> Bytes:
        real = len(self.indices)
        return np.array(
            [self.source[self.indices[i]] if i < real else self.made_up[i - real] for i in chosen]
        )


def training_set(
    dataset: Dataset, indices: Array, recipe: Recipe, skeletons: Sequence[Skeleton], rng: np.random.Generator
) -> Generator[None, None, TrainingSet]:
    source, extras = dataset.digits, [dataset.digits[:0]]
    if dataset.of_digits and (count := round(recipe.styles * len(indices))):
        extras.append((yield from augmentation.invented_digits(skeletons, dataset.classes, count, rng)))
    if (recipe.copies or recipe.top_up) and not dataset.framing.whole:
        copying = augmentation.distorted_copies(source, indices, recipe.copies, recipe.top_up, rng)
        extras.append((yield from copying))
    made_up = np.concatenate([extra.images for extra in extras])
    labels = np.concatenate([source.labels[indices], *(extra.labels for extra in extras)])
    rows = yield from _feature_rows(FEATURES[recipe.features], source.images, indices, made_up)
    return TrainingSet(Objective(rows, labels, recipe.l2, recipe.divisor), source.images, indices, made_up)


def scoring_set(examples: Examples, indices: Array, features: str) -> Generator[None, None, Objective]:
    rows = yield from _feature_rows(FEATURES[features], examples.images, indices, examples.images[:0])
    return Objective(rows, examples.labels[indices])


def sample_of(dataset: Dataset, indices: Array) -> Examples:
    """A few of each class's training images."""
    labels = dataset.digits.labels[indices]
    members = [indices[labels == label][:SAMPLE_PER_CLASS] for label in range(len(dataset.classes))]
    return dataset.digits[np.concatenate(members)]


def starting_model(dataset: Dataset, sample: Examples, features: str) -> Model:
    """All its weights are zero. Its classes, framing and novelty are those of the data."""
    novelty = None
    if not dataset.of_digits:
        directions = FEATURES["directions"].values(sample.images)
        novelty = Novelty.measure(directions, sample.labels, len(dataset.classes))
    return replace(Model.blank(features, dataset.classes), framing=dataset.framing, novelty=novelty)


def class_averages(sample: Examples) -> Bytes:
    sums = np.zeros((len(sample.classes), SIDE, SIDE))
    for label in np.flatnonzero(sample.counts):
        sums[label] = sample.images[sample.labels == label].mean(axis=0)
    return sums.astype(np.uint8)


def _feature_rows(
    feature_map: FeatureMap, source: Bytes, indices: Array, made_up: Bytes
) -> Generator[None, None, Rows]:
    if feature_map.extract is None and not len(made_up):
        return select(source.reshape(-1, PIXELS), indices)  # the images themselves, not a copy
    rows = np.empty((len(indices) + len(made_up), feature_map.size), feature_map.rows(made_up[:0]).dtype)
    for images, filled in (select(source, indices), rows[: len(indices)]), (made_up, rows[len(indices) :]):
        for block in blocks(len(images), BETWEEN_YIELDS):
            filled[block] = feature_map.rows(np.asarray(images[block]))
            yield
    return rows
