"""From images to the rows of features that training reads, a block at a time."""

from __future__ import annotations

from collections.abc import Generator, Sequence

import numpy as np

from digitpad.basics import DIGITS, SIDE, Array, Bytes
from digitpad.ink.styles import Skeleton
from digitpad.learn.data import Digits
from digitpad.learn.features import FeatureMap
from digitpad.learn.parallel import blocks, in_parallel

BETWEEN_YIELDS = 2000  # images: a few hundredths of a second, so that Stop never waits long
AT_ONCE = 200  # variations of one skeleton


def feature_rows(feature_map: FeatureMap, *parts: Digits) -> Generator[None, None, Array]:
    if feature_map.extract is None and len(parts) == 1:
        return feature_map.rows(parts[0].images)  # the images themselves, not a copy
    kind = feature_map.rows(np.zeros((1, SIDE, SIDE), np.uint8)).dtype
    rows = np.empty((sum(map(len, parts)), feature_map.size), kind)
    unfilled = rows
    for part in parts:
        for block in blocks(len(part), BETWEEN_YIELDS):
            unfilled[block] = feature_map.rows(part.images[block])
            yield
        unfilled = unfilled[len(part) :]
    return rows


def invented_digits(
    skeletons: Sequence[Skeleton], count: int, rng: np.random.Generator
) -> Generator[None, None, Digits]:
    """About `count` variations of the skeletons, equally many of each digit."""
    styles = np.bincount([skeleton.digit for skeleton in skeletons])
    orders = [
        (skeleton, block.stop - block.start, rng.spawn(1)[0])
        for skeleton in skeletons
        for block in blocks(max(1, round(count / DIGITS / styles[skeleton.digit])), AT_ONCE)
    ]
    images: list[Bytes] = []
    for block in blocks(len(orders), BETWEEN_YIELDS // AT_ONCE):
        images += in_parallel(lambda order: order[0].write(*order[1:]), orders[block])
        yield
    labels = np.repeat([order[0].digit for order in orders], [order[1] for order in orders])
    return Digits(np.concatenate(images), labels.astype(np.uint8))[rng.permutation(len(labels))]
