"""The connected patches of a page's ink."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from digitpad.common.arrays import Array, Bytes
from digitpad.common.errors import InputError
from digitpad.ink.page.binarise import STRONG, WEAK

MOST_MARKS = 20_000
USUAL_SHARE = 0.55  # of the ink lies in patches that are no higher than the usual height


@dataclass(frozen=True, eq=False)
class Components:
    """An image of labels, and a row of facts for each patch that has some strong ink."""

    ink: Bytes
    labels: Array
    labels_count: int
    numbers: Array  # each one's label
    boxes: Array  # (n, 4): x, y, width and height
    areas: Array

    @classmethod
    def of(cls, ink: Bytes) -> Self:
        is_ink = ink > 255 * WEAK
        count, labels = cv2.connectedComponents(is_ink.view(np.uint8))
        # OpenCV can measure the patches too, but it spends five times as long on the paper between them.
        places = np.flatnonzero(is_ink)
        owners, strengths = labels.ravel()[places], ink.ravel()[places]
        numbers = np.flatnonzero(np.bincount(owners[strengths > 255 * STRONG]))
        if len(numbers) > MOST_MARKS:
            raise InputError(f"it has {len(numbers):,} marks, past the limit of {MOST_MARKS:,} for a page.")
        y, x = np.divmod(places, ink.shape[1])
        (left, width), (top, height) = _extents(x, owners, count), _extents(y, owners, count)
        boxes = np.column_stack([left, top, width, height])
        return cls(ink, labels, count, numbers, boxes[numbers], np.bincount(owners)[numbers])

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def heights(self) -> Array:
        return self.boxes[:, 3]

    @property
    def widths(self) -> Array:
        return self.boxes[:, 2]

    @cached_property
    def centres(self) -> Array:
        centres: Array = self.boxes[:, :2] + self.boxes[:, 2:] / 2
        return centres

    def crop(self, chosen: Array) -> tuple[Bytes, tuple[int, int]]:
        """The ink of some of them alone, and where its top left corner is on the page."""
        boxes = self.boxes[chosen]
        left, top = np.maximum(boxes[:, :2].min(axis=0) - 1, 0)
        right, bottom = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) + 1
        is_chosen = np.zeros(self.labels_count, np.uint8)
        is_chosen[self.numbers[chosen]] = 1
        mask = is_chosen[self.labels[top:bottom, left:right]]
        soft = cv2.dilate(mask, np.ones((3, 3), np.uint8))  # a stroke's soft edge is part of it
        return np.asarray(self.ink[top:bottom, left:right] * soft, np.uint8), (int(left), int(top))


def _extents(places: Array, owners: Array, count: int) -> tuple[Array, Array]:
    """Where each owner's places begin, and how far they span."""
    first, last = np.full(count, places.max(initial=0)), np.zeros(count, places.dtype)
    np.minimum.at(first, owners, places)
    np.maximum.at(last, owners, places)
    return first, last - first + 1


def usual_height(heights: Array, areas: Array) -> float:
    """The height of some writing: a median in which larger patches count for more, so that dust does not."""
    order = np.argsort(heights)
    third_largest = np.sort(areas)[-min(len(areas), 3)]
    most = 4 * third_largest + areas.max() / 2  # so that one huge patch, such as a frame, counts for less
    weights = np.cumsum(np.minimum(areas, most)[order])
    return float(heights[order][np.searchsorted(weights, USUAL_SHARE * weights[-1])])
