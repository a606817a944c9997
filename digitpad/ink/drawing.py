"""What is on the canvas: perhaps a base image, and the strokes that the pen has made."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import cv2
import numpy as np

from digitpad.common.arrays import SIDE, Bytes, Floats
from digitpad.ink.framing import MNIST_FRAMING, Framing
from digitpad.ink.raster import disc, shrink
from digitpad.ink.styles import Curves, Skeleton

Point = tuple[float, float]  # x right and y down, in cells of the canvas: from 0 to 28
Stroke = Floats  # (points, 2)

# All in cells.
PEN_WIDTH, ERASER_WIDTH = 2.0, 2.5
SPACING = 0.1  # between the pen positions that are kept
SMALLEST_MARK = 3.0  # a smaller one is not enlarged to a digit's size: a wobbly click is a dot, not a 1
FINE = 4  # the canvas is drawn this many times finer and then averaged


@dataclass(frozen=True, eq=False)
class Drawing:
    """An image on the canvas. It never changes: drawing or erasing gives a new one."""

    base: Bytes | None = None  # a dataset's image, or a mark from a picture
    label: str | None = None  # only a dataset's image has one
    strokes: tuple[Stroke, ...] = ()
    touched: bool = False

    @classmethod
    def through(cls, curves: Curves) -> Self:
        """A drawing of smooth curves, given on a square of 100."""
        paths = (Skeleton(0, "", [curve]).path() * SIDE / 100 for curve in curves)
        strokes = (np.concatenate([_line(start, end) for start, end in pairwise(path)]) for path in paths)
        return cls(strokes=tuple(strokes), touched=True)

    def started(self, point: Point) -> Self:
        """With a new stroke, which is so far a dot."""
        return replace(self, strokes=(*self.strokes, _line(point, point)), touched=True)

    def extended(self, point: Point) -> Self:
        *earlier, last = self.strokes
        return replace(self, strokes=(*earlier, np.concatenate([last, _line(last[-1], point)])))

    def erased(self, start: Point, end: Point) -> Self:
        path = _line(start, end)
        move = path[-1] - path[0]

        def kept(stroke: Stroke) -> Stroke:
            offsets = stroke - path[0]
            along = np.clip(offsets @ move / max(float(move @ move), 1e-9), 0, 1)
            far = np.linalg.norm(offsets - along[:, None] * move, axis=1) > (ERASER_WIDTH + PEN_WIDTH) / 2
            rest: Stroke = stroke[far]
            return rest

        base = None if self.base is None else np.minimum(self.base, ~_cells(path, ERASER_WIDTH))
        strokes = tuple(stroke for stroke in map(kept, self.strokes) if len(stroke))
        return replace(self, base=base, strokes=strokes, touched=True)

    @cached_property
    def blank(self) -> bool:
        return not self.cells.any()

    @property
    def is_freehand(self) -> bool:
        """Whether it is strokes alone."""
        return self.base is None or not self.base.any()

    @cached_property
    def cells(self) -> Bytes:
        """The 28×28 image as it lies on the canvas."""
        ink = _cells(np.concatenate([np.empty((0, 2)), *self.strokes]), PEN_WIDTH)
        return ink if self.base is None else np.maximum(ink, self.base)

    def framed(self, framing: Framing = MNIST_FRAMING) -> Bytes:
        """The 28×28 image in the form of a model's training images."""
        if self.blank or not self.touched or framing.whole:
            return self.cells  # a dataset's image reaches the model as it is, so that a mistake stays one
        return frame_strokes(self.strokes, framing) if self.is_freehand else framing.ink(self.cells)


def frame_strokes(strokes: tuple[Stroke, ...], framing: Framing = MNIST_FRAMING) -> Bytes:
    framed: Bytes = framing.points(np.concatenate(strokes)[None], smallest=SMALLEST_MARK)[0]
    return framed


def _line(start: Point | Floats, end: Point | Floats) -> Floats:
    first, last = np.array([start, end], np.float64).clip(0, SIDE - 1e-3)
    steps = int(math.dist(first, last) / SPACING) + 1
    line: Floats = first + np.arange(steps + 1)[:, None] * ((last - first) / steps)
    return line.astype(np.float32)


def _cells(points: Floats, width: float) -> Bytes:
    """How much of each cell a pen of this width covers."""
    fine = np.zeros((SIDE * FINE, SIDE * FINE), np.uint8)
    # A disc of even width is centred on the corner above and left of its pixel, so round down from there.
    x, y = np.maximum(points * FINE - 0.5, 0).astype(np.intp).T
    fine[y, x] = 255
    return shrink(cv2.dilate(fine, disc(round(width * FINE))), SIDE, SIDE)
