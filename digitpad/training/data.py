"""A dataset, and how it is divided into training, validation and test parts."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from digitpad.common.arrays import Array
from digitpad.common.errors import InputError
from digitpad.ink.framing import MNIST_FRAMING, Framing
from digitpad.model.classes import Classes, check_names
from digitpad.model.examples import Examples
from digitpad.training.recipe import Recipe
from digitpad.training.run import Run

TEST_SHARE = 0.2  # of data that has no test part of its own
FEWEST_TO_SPLIT = 15  # images a class, on average. A smaller set needs every image for training.
SORTED = 0.1  # data counts as sorted if neighbours share a label this much more often than by chance


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled images as they were read, and what is known about them."""

    name: str
    digits: Examples  # of any classes: all the images, or the training part if there is `own_test`
    own_test: Examples | None = None
    path: str = ""  # empty for the bundled MNIST, and for arrays
    notes: tuple[str, ...] = ()  # what the user should know about how it was read
    framing: Framing = MNIST_FRAMING
    of_digits: bool = True  # the images are digits, and the classes are their values
    labels_in_file: Classes = ()  # what the file calls each class, if `classes` has other names

    @property
    def classes(self) -> Classes:
        return self.digits.classes

    def renamed(self, classes: Classes) -> Self:
        check_names(classes)
        return replace(
            self,
            digits=replace(self.digits, classes=classes),
            own_test=self.own_test and replace(self.own_test, classes=classes),
            labels_in_file=self.labels_in_file or self.classes,
            of_digits=self.of_digits and classes == self.classes,
        )

    def named_for(self, run: Run) -> Self:
        """With the run's names for its classes, if the run was trained on this data under other names."""
        own, theirs = self.labels_in_file or self.classes, run.data.labels or run.model.classes
        if run.model.classes == self.classes or not set(own) <= set(theirs):
            return self
        if not np.isin(self.digits[self.train_indices[:1000]].fingerprints(), run.seen).any():
            return self
        return self.renamed(tuple(run.model.classes[theirs.index(label)] for label in own))

    @cached_property
    def train_indices(self) -> Array:
        """Which of `digits` are for training, in order.

        No seed changes them, so that runs can be compared.
        """
        indices = np.flatnonzero(~self._is_test)
        labels = self.digits.labels[indices]
        # If the data is sorted by class, its last sixth is all one class, and so is each batch.
        by_chance = np.square(np.bincount(labels) / len(labels)).sum()
        is_sorted = np.count_nonzero(np.diff(labels) == 0) > len(labels) * (by_chance + SORTED)
        return np.random.default_rng(0).permutation(indices) if is_sorted else indices

    @cached_property
    def test(self) -> Examples:
        return self.digits[self._is_test] if self.own_test is None else self.own_test

    @property
    def split_note(self) -> str:
        if self.own_test is not None:
            return ""
        if not self.test:
            return f"{self.name} is small, so all of it is trained on, and no accuracy is measured."
        return (
            f"{self.name} has no test part, so {len(self.test):,} of its {len(self.digits):,} images, "
            "drawn evenly from each class, are kept out of training to test on."
        )

    def divide(self, recipe: Recipe) -> tuple[Array, Array]:
        """The indices in `digits` of the recipe's training images, and of its validation images."""
        if len(self.classes) < 2:
            raise InputError(
                f"{self.name} has only the class {self.classes[0]!r}; training needs two or more."
            )
        indices = self.train_indices
        held = max(1, round(len(indices) * recipe.validation_share)) if recipe.validation_share else 0
        held = min(held, len(indices) - 1)
        if recipe.validation_share and not held:
            raise InputError(f"{self.name} has too few images to hold any back: set validation_share to 0.")
        train, validation = np.split(indices, [len(indices) - held])
        train = train[: recipe.train_size or None]
        if recipe.whole_batches:
            batch = recipe.batch_for(len(train))
            train, validation = _whole_batches(train, batch), _whole_batches(validation, batch)
        return train, validation

    @cached_property
    def _is_test(self) -> Array:
        """A mask of a share of each class's images. Every class keeps at least one for training."""
        labels = self.digits.labels
        held = np.zeros(len(labels), bool)
        if self.own_test is None and len(labels) >= FEWEST_TO_SPLIT * len(self.classes):
            rng = np.random.default_rng(0)
            for label in range(len(self.classes)):
                members = rng.permutation(np.flatnonzero(labels == label))
                held[members[: min(int(np.ceil(len(members) * TEST_SHARE)), len(members) - 1)]] = True
        return held


def _whole_batches(indices: Array, batch: int) -> Array:
    """Drop the last, short batch, unless it is more than a tenth of the images."""
    return indices if len(indices) < 10 * batch else indices[: len(indices) // batch * batch]
