"""Labelled digits, and how they are divided into training, validation and test parts."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from digitpad.basics import DIGITS, PIXELS, Array, Bytes, InputError
from digitpad.learn.recipe import Recipe

TEST_SHARE = 0.2  # of data that has no test part of its own


@dataclass(frozen=True, eq=False)
class Digits:
    images: Bytes  # (n, 28, 28), light ink on black
    labels: Bytes

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, chosen: slice | Array) -> Self:
        return type(self)(self.images[chosen], self.labels[chosen])

    @property
    def counts(self) -> Array:
        return np.bincount(self.labels, minlength=DIGITS)

    def fingerprints(self) -> Array:
        """A 64-bit hash of each image, to tell later whether a model has seen it. Model files store these."""
        words = np.ascontiguousarray(self.images).reshape(-1, PIXELS).view("<u8")
        hashes: Array = words @ np.cumprod(np.full(PIXELS // 8, 0x9E3779B97F4A7C15, np.uint64))
        return hashes


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    digits: Digits
    own_test: Digits | None = None
    path: str = ""  # empty for the bundled MNIST, and for arrays
    notes: tuple[str, ...] = ()  # what the user should know about how it was read

    @cached_property
    def parts(self) -> tuple[Digits, Digits]:
        """The training and test parts. They never depend on a run's seed, so that runs can be compared."""
        rng = np.random.default_rng(0)
        train, test = self.digits, self.own_test
        if test is None:
            held = _stratified_sample(train.labels, rng)
            train, test = train[~held], train[held]
        # Sorted by digit, "the last sixth" would be all nines and a batch all of one kind.
        by_chance = np.square(train.counts / len(train)).sum()
        if np.count_nonzero(np.diff(train.labels) == 0) > len(train) * (by_chance + 0.1):
            train = train[rng.permutation(len(train))]
        return train, test

    @property
    def split_note(self) -> str:
        if self.own_test is not None:
            return ""
        if not self.parts[1]:
            return f"{self.name} has no test part, and too few images to spare any."
        return (
            f"{self.name} has no test part, so {len(self.parts[1]):,} of its {len(self.digits):,} images, "
            "drawn evenly from each digit, are kept out of training to test on."
        )

    def divide(self, recipe: Recipe) -> tuple[Digits, Digits]:
        """The recipe's training and validation images."""
        train, _ = self.parts
        held = max(1, round(len(train) * recipe.validation_share)) if recipe.validation_share else 0
        held = min(held, len(train) - 1)
        if recipe.validation_share and not held:
            raise InputError(f"{self.name} has too few images to hold any back: set validation_share to 0.")
        train, validation = (
            train[: len(train) - held][: recipe.train_size or None],
            train[len(train) - held :],
        )
        batch = recipe.batch_for(len(train))
        if recipe.whole_batches:
            train, validation = _whole_batches(train, batch), _whole_batches(validation, batch)
        return train, validation


def _whole_batches(digits: Digits, batch: int) -> Digits:
    """Drop the last, short batch, unless the set is so small that it would be missed."""
    return digits if len(digits) < 10 * batch else digits[: len(digits) // batch * batch]


def _stratified_sample(labels: Bytes, rng: np.random.Generator) -> Array:
    """A mask of a share of each digit's images. Every digit keeps at least one for training."""
    held = np.zeros(len(labels), bool)
    for digit in range(DIGITS):
        members = rng.permutation(np.flatnonzero(labels == digit))
        held[members[: min(int(np.ceil(len(members) * TEST_SHARE)), len(members) - 1)]] = True
    return held
