"""What a model can see of an image. To add a kind of features, write its function and list it here."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod

import numpy as np

from digitpad.basics import SIDE, Array, Bytes, Floats
from digitpad.learn.features import directions, pairs, upright
from digitpad.learn.parallel import blocks, in_parallel

BLOCK = 125  # images whose intermediate arrays fit in the cache together


@dataclass(frozen=True)
class FeatureMap:
    """Every feature is stored as a byte, signed or not, and stands for that byte divided by 255."""

    label: str
    shape: tuple[int, ...]
    # (n, 28, 28) images to n arrays of `shape`. None takes the pixels as they are.
    extract: Callable[[Bytes], Array] | None = None
    # The pictures that the features describe.
    view: Callable[[Bytes], Bytes] = lambda images: images
    # Share a value for each feature out among the pixels of a view, keeping the sum.
    spread: Callable[[Bytes, Floats], Floats] = lambda view, values: values.reshape(view.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    def rows(self, images: Bytes) -> Array:
        """(n, size) features of (n, 28, 28) images."""
        if extract := self.extract:
            images = np.concatenate(
                in_parallel(lambda block: extract(images[block]), blocks(len(images), BLOCK))
            )
        return images.reshape(len(images), self.size)


FEATURES = {
    "pixels": FeatureMap("Pixels", (SIDE, SIDE)),
    "upright": FeatureMap("Upright pixels", (SIDE, SIDE), upright.upright, upright.upright),
    "directions": FeatureMap(
        "Stroke directions",
        directions.SHAPE,
        lambda images: directions.directions(upright.upright(images)),
        upright.upright,
        directions.spread,
    ),
    "pairs": FeatureMap(
        "Direction pairs",
        (pairs.SIZE,),
        lambda images: pairs.pairs(upright.upright(images)),
        upright.upright,
        pairs.spread,
    ),
}
