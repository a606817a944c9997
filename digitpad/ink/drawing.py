"""What is on the canvas: perhaps a base image, and the places that the pen has passed through."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from digitpad.basics import SIDE, Bytes, Floats
from digitpad.ink.framing import disc, frame_ink, frame_points, shrink
from digitpad.ink.styles import Curves, Skeleton

Point = tuple[float, float]  # x right and y down, in cells of the canvas: from 0 to 28

PEN, ERASER = 2.0, 2.5  # widths, in cells
SPACING = 0.1  # between the pen positions that are kept
SMALLEST = 3.0  # a smaller mark is not blown up to a digit's size: a wobbly click is a dot, not a 1
_FINE = 4


@dataclass(frozen=True, eq=False)
class Drawing:
    base: Bytes | None = None  # a 28×28 test digit or picture
    label: int | None = None  # only a dataset's digit has one
    points: Floats = field(default_factory=lambda: np.empty((0, 2), np.float32))
    touched: bool = False

    @classmethod
    def through(cls, curves: Curves) -> Self:
        """A drawing of smooth curves, given on a square of 100."""
        skeleton = Skeleton(0, "", curves)
        points = skeleton.blend @ np.array(skeleton.points, np.float32) * SIDE / 100
        return cls(points=points.clip(0, SIDE - 1e-3), touched=True)

    def inked(self, start: Point, end: Point) -> Self:
        return replace(self, points=np.concatenate([self.points, _line(start, end)]), touched=True)

    def erased(self, start: Point, end: Point) -> Self:
        path = _line(start, end)
        move, offsets = path[-1] - path[0], self.points - path[0]
        along = np.clip(offsets @ move / max(float(move @ move), 1e-9), 0, 1)
        kept = np.linalg.norm(offsets - along[:, None] * move, axis=1) > (ERASER + PEN) / 2
        base = None if self.base is None else np.minimum(self.base, ~_cells(path, ERASER))
        return replace(self, base=base, points=self.points[kept], touched=True)

    @property
    def blank(self) -> bool:
        return not self.cells.any()

    @cached_property
    def cells(self) -> Bytes:
        """The 28×28 image as it lies on the canvas."""
        ink = _cells(self.points, PEN)
        return ink if self.base is None else np.maximum(ink, self.base)

    @cached_property
    def framed(self) -> Bytes:
        """The 28×28 image as MNIST would have framed it."""
        if self.blank or not self.touched:
            return self.cells  # a dataset's digit reaches the model as it is, so that a mistake stays one
        if self.base is not None and self.base.any():
            return frame_ink(self.cells)
        framed: Bytes = frame_points(self.points[None], smallest=SMALLEST)[0]
        return framed


def _line(start: Point, end: Point) -> Floats:
    ends = np.clip([start, end], 0, SIDE - 1e-3)
    count = int(np.linalg.norm(ends[1] - ends[0]) / SPACING) + 2
    line: Floats = np.linspace(ends[0], ends[1], count, dtype=np.float32)
    return line


def _cells(points: Floats, width: float) -> Bytes:
    """How much of each cell a pen of this width covers."""
    fine = np.zeros((SIDE * _FINE, SIDE * _FINE), np.uint8)
    # A disc of even width is centred on the corner above and left of its pixel, so round down from there.
    x, y = np.maximum(points * _FINE - 0.5, 0).astype(np.intp).T
    fine[y, x] = 255
    return shrink(cv2.dilate(fine, disc(round(width * _FINE))), SIDE, SIDE)
