"""How a mark sits in a 28×28 image. MNIST fits its ink into 20×20, with the centre of mass in the middle."""

from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple, Self

import cv2
import msgspec
import numpy as np

from digitpad.common.arrays import SIDE, Array, Bytes, Floats
from digitpad.ink.raster import border, disc, scaled, shrink

FINE = 3  # ink is laid down this many times finer and then averaged, which gives soft edges
SIZE_TOLERANCE, PLACE_TOLERANCE = 2, 1.25  # in pixels: how far an image may stray from its set's framing
USUAL = 0.8  # the share of a set's images that must agree, for the set to have a framing
SOFT_EDGE = 0.7  # the pen's width, as a share of a stroke's measured width, which includes its soft edges
WIDEST_STROKE = 0.22  # of a mark's size; what is broader is a photographed object, not handwriting


@dataclass(frozen=True)
class Framing:
    """The form of a model's training images, into which a new picture or drawing is put."""

    whole: bool = False  # the images are whole pictures, as Fashion-MNIST's are: nothing is cut out or moved
    on_black: bool = True  # their background is black, so a picture's paper must be removed
    size: Annotated[int, msgspec.Meta(ge=8, le=SIDE)] = 20  # of the ink's longer side, in pixels
    stroke: Annotated[float, msgspec.Meta(ge=0.02, le=0.5)] = 0.117  # a stroke's width, as a share of `size`
    by_mass: bool = True  # what is put in the middle: the centre of mass, or that of the ink's box

    @classmethod
    def measure(cls, images: Bytes) -> Self:
        """The framing that some images share."""
        inked = images[images.any(axis=(1, 2))]
        if not len(inked) or not are_strokes(inked):
            return cls(whole=True, on_black=bool(np.median(border(images)) == 0))
        shapes = _Shapes.of(inked)
        size = int(np.clip(np.median(shapes.size), 8, SIDE))
        by_mass = bool(shapes.off_mass.mean() <= shapes.off_box.mean())
        framing = cls(
            size=size,
            stroke=round(max(0.02, SOFT_EDGE * float(np.median(_stroke_widths(inked)))), 3),
            by_mass=by_mass,
        )
        if framing.fits(inked).mean() < USUAL:
            return cls(whole=True)
        return cls() if (size, by_mass) == (cls.size, cls.by_mass) else framing

    def places_as(self, other: Self) -> bool:
        """Whether the two put a mark in the same place at the same size, perhaps with different pens."""
        return replace(self, stroke=other.stroke) == other

    def fits(self, images: Bytes) -> Array:
        """Which of some 28×28 images are already framed this way."""
        shapes = _Shapes.of(images)
        off_centre = shapes.off_mass if self.by_mass else shapes.off_box
        fits: Array = (abs(shapes.size - self.size) <= SIZE_TOLERANCE) & (off_centre <= PLACE_TOLERANCE)
        return fits

    def points(self, points: Floats, smallest: float = 1e-6) -> Bytes:
        """Render (n, points, 2) pen positions as n images. Any mark from `smallest` up fills the box."""
        side = self.size * FINE
        pen = max(2, round(self.stroke * side))
        xy = np.ascontiguousarray(points.transpose(2, 0, 1))
        low, high = xy.min(axis=2, keepdims=True), xy.max(axis=2, keepdims=True)
        scale = (side - pen) / np.maximum((high - low).max(axis=0), smallest)
        x, y = ((xy - (low + high) / 2) * scale + (side + 1 - pen % 2) / 2).astype(np.intp)

        # All the marks stand side by side on one strip, so that OpenCV is called once.
        strip = np.zeros((side, len(points), side), np.uint8)
        strip[y, np.arange(len(points))[:, None], x] = 255
        boxes = shrink(cv2.dilate(strip.reshape(side, -1), disc(pen)), self.size * len(points), self.size)
        return self.centre(boxes.reshape(self.size, -1, self.size).transpose(1, 0, 2))

    def ink(self, ink: Bytes) -> Bytes:
        """Frame an image of any size that holds light ink on black."""
        left, top, width, height = cv2.boundingRect((ink > ink.max() // 4).astype(np.uint8))
        box = np.zeros((self.size * FINE, self.size * FINE), np.uint8)
        if width:
            fitted = scaled(ink[top : top + height, left : left + width], len(box) / max(width, height))
            y, x = np.subtract(box.shape, fitted.shape) // 2
            box[y : y + fitted.shape[0], x : x + fitted.shape[1]] = fitted
        framed: Bytes = self.centre(shrink(box, self.size, self.size)[None])[0]
        return framed

    def centre(self, boxes: Bytes) -> Bytes:
        """Put (n, size, size) boxes into 28×28 images, shifted by whole pixels as MNIST's were."""
        top = left = np.full(len(boxes), self.size // 2)
        if self.by_mass:
            top, left = np.rint(_centres_of_mass(boxes)).astype(np.intp)
        margin = SIDE // 2
        padded = np.zeros((len(boxes), self.size + SIDE, self.size + SIDE), np.uint8)
        padded[:, margin:-margin, margin:-margin] = boxes
        corners = enumerate(zip(top.tolist(), left.tolist(), strict=True))
        centred = np.array([padded[index, y : y + SIDE, x : x + SIDE] for index, (y, x) in corners], np.uint8)
        return centred.reshape(-1, SIDE, SIDE)


MNIST_FRAMING = Framing()
# For the shipped reader, which has also learned thin strokes. They keep small loops open.
FINE_PEN = Framing(stroke=0.083)


def are_strokes(images: Bytes) -> bool:
    """Whether 28×28 images hold lines of ink on black, rather than photographed objects."""
    is_black = (images < images.max() // 8 + 1).mean() > 0.4
    return bool(is_black and np.median(_stroke_widths(images)) < WIDEST_STROKE)


class _Shapes(NamedTuple):
    """Measurements of the ink in each of some images."""

    size: Array  # the longer side of its box
    off_mass: Array  # how far its centre of mass is from the middle
    off_box: Array

    @classmethod
    def of(cls, images: Bytes) -> Self:
        inked = _inked(images)
        profiles = np.stack([inked.any(axis=2), inked.any(axis=1)])
        first, last = profiles.argmax(axis=2), SIDE - 1 - profiles[..., ::-1].argmax(axis=2)
        size = (last - first + 1).max(axis=0)
        off_mass = abs(_centres_of_mass(images) - SIDE / 2 + 0.25).max(axis=0)
        off_box = abs((first + last) / 2 - (SIDE - 1) / 2).max(axis=0)
        return cls(size, off_mass, off_box)


def _inked(images: Bytes) -> Array:
    inked: Array = images > images.max(axis=(1, 2), keepdims=True) // 10
    return inked


def _stroke_widths(images: Bytes) -> Array:
    """As shares of the marks' sizes. A long stroke's area is its width times half its outline."""
    solid = np.pad(_inked(images), ((0, 0), (1, 1), (1, 1))).astype(np.int8)
    outline = 0.8 * sum(abs(np.diff(solid, axis=axis)).sum(axis=(1, 2)) for axis in (1, 2))
    widths: Array = 2 * solid.sum(axis=(1, 2)) / np.maximum(outline, 1) / _Shapes.of(images).size
    return widths


def _centres_of_mass(images: Bytes) -> Floats:
    """(2, n): rows, then columns."""
    ink, index = images.astype(np.float32), np.arange(images.shape[1], dtype=np.float32)
    by_row, by_column = ink @ np.ones_like(index), np.ones_like(index) @ ink
    centres: Floats = np.stack([by_row @ index, by_column @ index]) / np.maximum(by_row.sum(axis=1), 1)
    return centres
