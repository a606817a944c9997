"""What a kind of features must provide."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import PIXELS, SIDE, Array, Bytes, Floats, blocks
from digitpad.common.parallel import in_parallel

BLOCK = 125  # images whose intermediate arrays fit in the cache together


class Picture(NamedTuple):
    """A drawing of weights."""

    values: Floats  # (classes, side, side)
    cells: int  # along a side; each cell stands for one weight
    caption: str


@dataclass(frozen=True)
class FeatureMap:
    """A function from images to features, and how to show those features.

    Every feature is stored as a byte, signed or not, and stands for that byte divided by 255.
    Only the first three fields are needed: the others have defaults that suit any features.
    """

    label: str
    shape: tuple[int, ...]
    extract: Callable[[Bytes], Array] | None  # (n, 28, 28) images to n arrays of `shape`; None for pixels
    view: Callable[[Bytes], Bytes] = lambda images: images  # the pictures that the features describe
    # Given a view and a value for each feature, share the values among its pixels, keeping their sum.
    attribution: Callable[[Bytes, Floats], Floats] | None = None
    drawing: Callable[[Floats], Picture] | None = None  # of (classes, size) weights

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def is_image(self) -> bool:
        """Whether the features form a square image, so that their weights show the classes' shapes."""
        return len(self.shape) == 2 and self.shape[0] == self.shape[1]

    def rows(self, images: Bytes) -> Array:
        """(n, size) bytes for (n, 28, 28) images."""
        if not len(images):
            return self.rows(np.zeros((1, SIDE, SIDE), np.uint8))[:0]
        if extract := self.extract:
            parts = in_parallel(lambda block: extract(images[block]), blocks(len(images), BLOCK))
            images = np.concatenate(parts)
        return images.reshape(len(images), self.size)

    def values(self, images: Bytes) -> Floats:
        """(n, size) features, as a model's weights take them."""
        return self.rows(images) / np.float32(255)

    def attribute(self, image: Bytes, values: Floats) -> Floats:
        """(28, 28): a value for each feature of an image, shared among the pixels that made that feature."""
        if self.attribution:
            return self.attribution(self.view(image[None])[0], values)
        # Occlusion: a pixel's share of a feature is how much erasing that pixel changes the feature.
        erased = np.where(np.eye(PIXELS, dtype=bool), 0, image.ravel()).reshape(-1, SIDE, SIDE)
        changes = abs(self.values(erased) - self.values(image[None])).astype(np.float64)
        changes += 1e-12 * (image.reshape(-1, 1) + 1e-6)  # if no one pixel matters, the ink shares it
        shares: Floats = changes / changes.sum(axis=0) @ values
        return shares.reshape(SIDE, SIDE)

    def picture(self, weights: Floats) -> Picture:
        if self.drawing:
            return self.drawing(weights)
        side = int(np.ceil(np.sqrt(self.size)))
        square = np.pad(weights, ((0, 0), (0, side**2 - self.size))).reshape(-1, side, side)
        if self.is_image:
            return Picture(
                square, side, "Ink on a blue pixel counts for that class, and on a red pixel against it."
            )
        return Picture(
            square, side, "The weights in order, row by row. Blue counts for that class, and red against it."
        )
