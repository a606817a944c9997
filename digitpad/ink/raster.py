"""Small operations on images."""

from collections.abc import Callable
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
    if small.shape == (SIDE, SIDE):
        return small
    square = np.full((SIDE, SIDE), np.median(border(small)), np.uint8)
    top, left = np.subtract(square.shape, small.shape) // 2
    square[top : top + small.shape[0], left : left + small.shape[1]] = small
    return square


def closed(image: Array, reach: int, margin: int) -> Array:
    """Morphological closing: fill each dark gap that is narrower than 2 · reach + 1 pixels.

    The image is taken to go on for `margin` pixels past its edges, up to `reach`.
    """
    dilated = _over_squares(cv2.max, _extended(image, reach + margin), 2 * reach + 1)
    return _over_squares(cv2.min, _extended(dilated, reach - margin), 2 * reach + 1)


def _extended(image: Array, margin: int) -> Array:
    return cv2.copyMakeBorder(image, margin, margin, margin, margin, cv2.BORDER_REPLICATE)


def _over_squares(extreme: Callable[[Array, Array], Array], image: Array, side: int) -> Array:
    """The extreme of each square. Doubling their size in each round is far faster than `cv2.dilate`."""
    covered = 1
    while covered < side:
        shift = min(covered, side - covered)
        image = extreme(image[shift:], image[:-shift])
        image = extreme(image[:, shift:], image[:, :-shift])
        covered += shift
    return image


def stroke_width(mask: Array) -> float:
    """A long stroke's area is its width times half its outline."""
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    length = sum(cv2.arcLength(outline, closed=True) for outline in outlines)
    return 2 * np.count_nonzero(mask) / max(length, 4)
