"""Made-up training examples: digits in invented styles, and distorted copies of real drawings."""

from __future__ import annotations

from collections.abc import Generator, Sequence

import cv2
import numpy as np

from digitpad.common.arrays import SIDE, Array, Bytes, blocks
from digitpad.common.parallel import in_parallel
from digitpad.ink.styles import Skeleton
from digitpad.model.classes import Classes
from digitpad.model.examples import Examples

VARIATIONS_AT_ONCE = 200  # of one skeleton
SKELETONS_BETWEEN_YIELDS = 10
COPIES_BETWEEN_YIELDS = 1000

# The standard deviations of a copy's distortions.
STRETCH, SHEAR = 0.10, 0.12
WARP = 1.0  # in pixels, at each point of a 4×4 grid


def invented_digits(
    skeletons: Sequence[Skeleton], classes: Classes, count: int, rng: np.random.Generator
) -> Generator[None, None, Examples]:
    """About `count` variations of the skeletons, equally many of each digit that is a class."""
    styles = np.bincount([skeleton.digit for skeleton in skeletons])
    orders = [
        (skeleton, block.stop - block.start, rng.spawn(1)[0])
        for skeleton in skeletons
        if str(skeleton.digit) in classes
        for block in blocks(max(1, round(count / len(classes) / styles[skeleton.digit])), VARIATIONS_AT_ONCE)
    ]
    images: list[Bytes] = []
    for block in blocks(len(orders), SKELETONS_BETWEEN_YIELDS):
        images += in_parallel(lambda order: order[0].write(*order[1:]), orders[block])
        yield
    labels = np.repeat(
        [classes.index(str(order[0].digit)) for order in orders], [order[1] for order in orders]
    )
    return Examples(np.concatenate(images), labels.astype(np.uint8), classes)[rng.permutation(len(labels))]


def distorted_copies(
    source: Examples, indices: Array, copies: int, per_class: int, rng: np.random.Generator
) -> Generator[None, None, Examples]:
    """So many copies of each of `source[indices]`, or more where a class needs them to reach `per_class`."""
    labels = source.labels[indices]
    members = [indices[labels == label] for label in np.flatnonzero(np.bincount(labels))]
    chosen = [np.resize(each, max(copies * len(each), per_class - len(each))) for each in members]
    made = source[np.concatenate(chosen)]
    for block in blocks(len(made), COPIES_BETWEEN_YIELDS):
        made.images[block] = distorted(made.images[block], rng)
        yield
    return made


def distorted(images: Bytes, rng: np.random.Generator) -> Bytes:
    """Each image stretched, sheared and smoothly warped, as another try by the same hand might be."""
    count, centre = len(images), (SIDE - 1) / 2
    places = np.indices((SIDE, SIDE))[::-1].reshape(2, -1) - centre  # x and y
    linear = np.eye(2) + rng.normal(size=(count, 2, 2)) * [[STRETCH, SHEAR], [SHEAR, STRETCH]]
    smooth = cv2.resize(np.eye(4), (4, SIDE), interpolation=cv2.INTER_CUBIC)  # from 4 points to 28
    warp = smooth @ rng.normal(0, WARP, (count, 2, 4, 4)) @ smooth.T
    sources = ((linear @ places).reshape(count, 2, SIDE, SIDE) + warp + centre).astype(np.float32)
    result = [cv2.remap(image, x, y, cv2.INTER_LINEAR) for image, (x, y) in zip(images, sources, strict=True)]
    return np.array(result, np.uint8).reshape(count, SIDE, SIDE)
