"""Small operations on images."""

from functools import cache

import cv2
import numpy as np

from digitpad.common.arrays import SIDE, Array, Bytes


@cache
def disc(diameter: int) -> Bytes:
    y, x = np.indices((diameter, diameter)) - (diameter - 1) / 2
    inside: Bytes = (np.hypot(x, y) <= diameter / 2).astype(np.uint8)
    return inside


def shrink(image: Array, width: int, height: int) -> Bytes:
    return np.asarray(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def scaled(image: Array, scale: float) -> Array:
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def grey(pixels: Bytes) -> Bytes:
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


def border(images: Array) -> Array:
    """The outermost pixels of an image, or of each of a stack of images."""
    return np.concatenate([images[..., 0, :], images[..., -1, :], images[..., 0], images[..., -1]], axis=-1)


def thumbnail(pixels: Bytes) -> Bytes:
    """The whole picture in grey at 28×28. If it is not square, its border's colour fills the rest."""
    small = scaled(grey(pixels), SIDE / max(pixels.shape[:2]))
    square = np.full((SIDE, SIDE), np.median(border(small)), np.uint8)
    top, left = np.subtract(square.shape, small.shape) // 2
    square[top : top + small.shape[0], left : left + small.shape[1]] = small
    return square


def stroke_width(mask: Array) -> float:
    """A long stroke's area is its width times half its outline."""
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    length = sum(cv2.arcLength(outline, closed=True) for outline in outlines)
    return 2 * np.count_nonzero(mask) / max(length, 4)
