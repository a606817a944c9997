"""Decide which marks on a page make up its one digit."""

from typing import NamedTuple

import cv2
import numpy as np

from digitpad.common.arrays import Array, Floats
from digitpad.common.errors import InputError
from digitpad.ink.raster import stroke_width

WEAK, STRONG = 0.3, 0.5  # a mark is ink above the first that somewhere reaches the second
MOST_MARKS = 200  # the heaviest; the rest is dust


class Marks(NamedTuple):
    """Connected patches of ink, heaviest first."""

    numbers: Array  # in the image of labels
    low: Array  # (n, 2): the top left corner of each one's box, as x and y
    high: Array
    centre: Array
    mass: Array
    area: Array

    @property
    def size(self) -> Array:
        size: Array = self.high - self.low
        return size

    def gaps(self, low: Array, high: Array) -> Array:
        """How far each mark's box is from another box."""
        gaps: Array = np.maximum(0, np.maximum(self.low - high, low - self.high)).max(axis=1)
        return gaps


def digit_mask(ink: Floats, one_example: bool = False) -> Array:
    """The pixels of the digit: the heaviest mark, and the pieces near it."""
    count, labels, stats, centres = cv2.connectedComponentsWithStats((ink > WEAK).astype(np.uint8))
    inked = labels > 0
    owners, strengths = labels[inked], ink[inked]
    mass = np.bincount(owners, strengths**3, count) * (np.bincount(owners, strengths > STRONG, count) > 0)
    numbers = np.argsort(-mass)[: min(MOST_MARKS, np.count_nonzero(mass))]
    low, size, area = stats[numbers, :2], stats[numbers, 2:4], stats[numbers, 4]
    marks = Marks(numbers, low, low + size, centres[numbers], mass[numbers], area)

    pen = stroke_width(labels == numbers[0])
    if one_example:
        return np.isin(labels, numbers[marks.mass > 0.02 * marks.mass[0]])
    if _are_several_digits(marks, pen):
        raise InputError("the picture holds several digits or marks. Crop it to one.")
    chosen = np.arange(len(numbers)) == 0
    while True:
        low, high = marks.low[chosen].min(axis=0), marks.high[chosen].max(axis=0)
        # The heavier a piece, the further off it may be: a 5's loose cap belongs, a speck does not.
        reach = np.sqrt(marks.mass / marks.mass[0]).clip(max=0.4) * (high - low).max()
        near = (marks.gaps(low, high) <= reach) & (marks.mass > 0.02 * marks.mass[0])
        if not (near & ~chosen).any():
            return np.isin(labels, numbers[chosen])
        chosen |= near


def _are_several_digits(marks: Marks, pen: float) -> bool:
    heights = marks.size[:, 1]
    substantial = marks.mass > 0.15 * marks.mass[0]
    tall = substantial & (heights > 0.55 * heights[0]) & (heights > 4 * pen)
    beside = abs(marks.centre[:, 0] - marks.centre[0, 0]) > 0.45 * np.maximum(heights, heights[0])
    apart = marks.gaps(marks.low[0], marks.high[0]) > 0.12 * heights[0]
    straight = marks.area / pen < 1.3 * np.hypot(*marks.size.T)
    dashes = (
        substantial.sum() > 3
        and straight[substantial].all()
        and np.ptp(marks.centre[substantial, 1]) > heights[0]
    )
    return bool((tall & (beside | apart)).any() and not dashes)
