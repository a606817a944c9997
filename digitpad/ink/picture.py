"""A picture as one example: the whole of it, or all its ink as one mark."""

import cv2
import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.common.errors import InputError
from digitpad.ink.background import without_paper
from digitpad.ink.framing import WIDEST_STROKE, Framing
from digitpad.ink.page.binarise import WEAK, evened, ink_map
from digitpad.ink.page.candidates import Run
from digitpad.ink.page.components import Components
from digitpad.ink.page.cutouts import images_of
from digitpad.ink.page.cutting import cut_line
from digitpad.ink.page.repair import without_cell_borders
from digitpad.ink.page.ruled_lines import without_paper_lines
from digitpad.ink.page.sheet import without_alpha
from digitpad.ink.raster import grey, scaled, stroke_width, thumbnail

NO_INK = "there is no ink in the picture."
SMALLEST, LARGEST = 96, 600  # the longer side at which a picture of one mark is studied
DUST = 0.02  # a patch with less than this share of the largest one's ink
MOST_INK, MOST_SMUDGE = 0.35, 0.2  # shares of a picture of handwriting


def whole_picture(pixels: Bytes) -> Bytes:
    return thumbnail(without_alpha(pixels))


def as_it_is(pixels: Bytes, framing: Framing) -> Bytes | None:
    """The picture resized, if that already gives the form of a model's training images."""
    small = whole_picture(pixels)[None]
    if not framing.whole and (pixels.shape[0] != pixels.shape[1] or np.ptp(small) < 128):
        return None
    small = without_paper(small) if framing.on_black else small
    return np.asarray(small[0]) if framing.whole or framing.fits(small)[0] else None


def is_one_patch(pixels: Bytes) -> bool:
    """Whether a picture of plain paper has all its ink in one piece."""
    small = scaled(grey(without_alpha(pixels)), min(1, SMALLEST / max(pixels.shape[:2])))
    difference = cv2.absdiff(small, np.full_like(small, small[0, 0]))
    count, _ = cv2.connectedComponents((difference > WEAK * difference.max()).view(np.uint8))
    return bool(count == 2)  # the paper counts as one


def frame_picture(pixels: Bytes, framing: Framing) -> Bytes:
    """A picture in the form of a model's training images. Its ink may be in any number of pieces."""
    if (image := as_it_is(pixels, framing)) is not None:
        return image
    components = Components.of(without_cell_borders(evened(without_paper_lines(_contrast(pixels)))))
    if not len(components):
        raise InputError(NO_INK)
    ink, _ = components.crop(np.flatnonzero(components.areas > DUST * components.areas.max()))
    line = cut_line(ink, max(ink.shape))
    if not line.pieces:
        raise InputError(NO_INK)
    framed: Bytes = images_of(line, [Run(0, len(line.pieces))], framing)[0]
    return framed


def is_handwriting(pixels: Bytes) -> bool:
    """Whether a picture is thin strokes on bare paper, rather than a photograph of something."""
    ink = evened(_contrast(pixels))
    strokes = (ink > 255 * WEAK).view(np.uint8)
    *_, width, height = cv2.boundingRect(strokes)
    smudge = np.mean((ink > 127 * WEAK) & (cv2.dilate(strokes, np.ones((5, 5), np.uint8)) == 0))
    is_thin = stroke_width(strokes) < WIDEST_STROKE * max(width, height)
    return bool(is_thin and strokes.mean() < MOST_INK and smudge < MOST_SMUDGE * max(strokes.mean(), 0.2))


def _contrast(pixels: Bytes) -> Floats:
    size = max(pixels.shape[:2])
    return ink_map(scaled(without_alpha(pixels), np.clip(size, SMALLEST, LARGEST) / size))
