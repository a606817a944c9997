"""From a picture of one digit, however it was made, to a 28×28 image like MNIST's."""

import cv2
import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.ink.background import without_paper
from digitpad.ink.framing import MNIST_FRAMING, Framing
from digitpad.ink.marks import digit_mask
from digitpad.ink.paper import ink_map, sheet, without_alpha
from digitpad.ink.raster import disc, scaled, stroke_width, thumbnail

SMALLEST, LARGEST = 96, 800  # the longer side at which a picture is studied
CLOSE_UP = 120  # the digit's size while its strokes are evened out
PEN = 0.115  # of the digit's size


def find_digit(pixels: Bytes) -> Bytes:
    """`pixels` are grey, RGB or RGBA. Raises `InputError` if there is no digit, or more than one."""
    return _find(sheet(without_alpha(pixels)))


def frame_picture(pixels: Bytes, framing: Framing) -> Bytes:
    """A picture as one example, in the form of a model's training images."""
    pixels = without_alpha(pixels)
    small = thumbnail(pixels)[None]
    small = without_paper(small) if framing.on_black else small
    if framing.whole or (pixels.shape[0] == pixels.shape[1] and framing.fits(small)[0]):
        return np.asarray(small[0])
    return _find(sheet(pixels), framing, True)


def whole_picture(pixels: Bytes) -> Bytes:
    return thumbnail(without_alpha(pixels))


def is_handwriting(pixels: Bytes) -> bool:
    return True


def _find(pixels: Bytes, framing: Framing = MNIST_FRAMING, one_example: bool = False) -> Bytes:
    size = max(pixels.shape[:2])
    scale = np.clip(size, SMALLEST, LARGEST) / size
    ink = ink_map(scaled(pixels, scale))
    mask = digit_mask(ink, one_example)
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    if scale < 0.8 and max(width, height) < CLOSE_UP / 2:  # a small digit on a large page: look closer
        margin = max(width, height, 8) / 2
        x0, y0, x1, y1 = (
            max(0, round(edge / scale))
            for edge in (left - margin, top - margin, left + width + margin, top + height + margin)
        )
        if max(x1 - x0, y1 - y0) < size / 2:
            return _find(pixels[y0:y1, x0:x1], framing, one_example)
    rim = cv2.dilate(mask.astype(np.uint8), disc(3))  # a stroke's soft edge is part of it
    box = np.s_[max(0, top - 1) : top + height + 1, max(0, left - 1) : left + width + 1]
    return framing.ink(_evened((ink * rim)[box]))


def _evened(ink: Floats) -> Bytes:
    """Bring faint strokes to full strength, and thin ones to the width of MNIST's."""
    usual = np.quantile(ink[ink > 0.3 * ink.max()], 0.6)
    nearby = np.ones((max(ink.shape) // 8 | 1,) * 2, np.uint8)
    full = np.clip(0.9 * cv2.dilate(ink, nearby), 0.55 * usual, usual)  # pressure varies along a stroke
    strong = np.clip((ink / full - 0.3) / 0.6, 0, 1).astype(np.float32)
    extra = PEN * max(ink.shape) - stroke_width(strong > 0.5)
    if max(ink.shape) > CLOSE_UP and extra > 3:  # shrinking would fade a hairline, so widen it a little first
        first = min(int(extra), 2 * max(ink.shape) // CLOSE_UP + 1)
        strong, extra = _widened(strong, first), extra - first + 1
    scale = CLOSE_UP / max(ink.shape)
    evened: Bytes = (_widened(scaled(strong, scale), round(extra * scale)).clip(0, 1) * 255).astype(np.uint8)
    return evened


def _widened(ink: Floats, by: int) -> Floats:
    return np.asarray(cv2.dilate(np.pad(ink, by // 2), disc(by)), np.float32) if by > 1 else ink
