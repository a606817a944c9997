"""Images with their labels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from digitpad.common.arrays import PIXELS, Array, Bytes
from digitpad.model.classes import DIGITS, Classes

_HASH_FACTORS = np.cumprod(np.full(PIXELS // 8, 0x9E3779B97F4A7C15, np.uint64))


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled images. Indexing gives a subset."""

    images: Bytes  # (n, 28, 28); ink is light on black
    labels: Bytes  # indices into `classes`
    classes: Classes = DIGITS

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, chosen: slice | Array) -> Self:
        return replace(self, images=self.images[chosen], labels=self.labels[chosen])

    @property
    def counts(self) -> Array:
        return np.bincount(self.labels, minlength=len(self.classes))

    @property
    def present(self) -> Classes:
        """The classes that have at least one image."""
        return tuple(name for name, count in zip(self.classes, self.counts, strict=True) if count)

    def with_classes(self, classes: Classes) -> Self:
        """The same images, labelled by index into another tuple that has all their classes' names."""
        indices = np.array([classes.index(name) if name in classes else 0 for name in self.classes], np.uint8)
        return replace(self, labels=indices[self.labels], classes=classes)

    def fingerprints(self) -> Array:
        """A 64-bit hash of each image, to tell later whether a model has seen it. Model files store these."""
        words = np.ascontiguousarray(self.images).reshape(-1, PIXELS).view("<u8")
        hashes: Array = np.einsum("ij,j->i", words, _HASH_FACTORS)
        return hashes
