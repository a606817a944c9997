"""Remove straight lines: those of ruled and squared paper, of tables and of forms."""

import cv2
import numpy as np

from digitpad.common.arrays import Floats
from digitpad.ink.page.binarise import THUMBNAIL
from digitpad.ink.raster import border, stroke_width

STEEPEST = 0.2
WHOLE_SIDE = 0.88
CRUMBS = 0.3  # what is left of lines alone, as a share of their strength
THICKEST, FAINT = 0.028, 0.6  # a line that is a larger share of the picture is a stroke, unless it is faint
STUDIED_LENGTH = 90  # the page is shrunk until the shortest line is this long
LEAST_STRENGTH = 0.1  # of a line, as a share of the strongest ink
MARGIN = 1.15  # ink survives on a line if it is this many times as strong
THICKER = 1.3  # or this many times as wide


def without_paper_lines(contrast: Floats) -> Floats:
    """Remove lines that cross the whole picture, if the writing itself stays clear of the picture's frame."""
    peak = contrast.max()
    if np.count_nonzero(border(contrast) > 2 * LEAST_STRENGTH * peak) < 2:
        return contrast
    rest = without_ruled_lines(contrast, WHOLE_SIDE)
    inner = rest[(edge := max(rest.shape) // 40) : len(rest) - edge, edge : rest.shape[1] - edge]
    # It is blank paper, unless it is one digit that is cropped tight.
    if inner.size and inner.max() < CRUMBS * peak:
        return np.zeros_like(contrast) if min(contrast.shape) > THUMBNAIL else contrast
    left, top, width, height = cv2.boundingRect((rest > 0.5 * rest.max()).view(np.uint8))
    is_clear = min(left, top, rest.shape[1] - left - width, len(rest) - top - height) > 0.02 * max(rest.shape)
    return rest if is_clear and height > 0.05 * len(rest) else contrast


def shortest_lines(shape: tuple[int, ...], share: float) -> tuple[float, float]:
    """Across and down. In a strip of one line of writing, the digits' own strokes run from top to bottom."""
    height, width = shape
    return share * max(width, 0.7 * height), share * max(height, 0.7 * width)


def without_ruled_lines(contrast: Floats, share: float) -> Floats:
    """Remove nearly level or upright lines that cross this share of the picture, and mend the cut strokes."""
    length, height = shortest_lines(contrast.shape, share)
    across, down = (
        _lines(contrast, length, share == WHOLE_SIDE),
        _lines(np.ascontiguousarray(contrast.T), height, share == WHOLE_SIDE).T,
    )
    if max(across.max(), down.max()) < LEAST_STRENGTH * contrast.max():
        return contrast
    rest = np.maximum(contrast - MARGIN * np.maximum(across, down) - 0.6 * np.minimum(across, down), 0)
    gap = 2 * round(2 * max(length / STUDIED_LENGTH, 1)) + 3
    mended = cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))
    cleaned: Floats = np.minimum(contrast, MARGIN * mended)
    removed = contrast - cleaned
    width = stroke_width(removed > 0.5 * removed.max())
    if width >= THICKEST * max(contrast.shape) and removed.max() >= FAINT * cleaned.max():
        return contrast
    # A stroke that runs along a line, such as the foot of a 2, is kept if it is thicker.
    thick = round(THICKER * width) | 1
    for shape in (thick, 3 * thick), (3 * thick, thick):
        stroke = cv2.morphologyEx(contrast, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        cleaned = np.where(stroke > FAINT * removed.max(), contrast, cleaned)
    return cleaned


def _lines(contrast: Floats, length: float, may_leave: bool) -> Floats:
    """At each pixel, the strength of the strongest nearly level line through it."""
    peak, step = float(contrast.max()), max(1.0, length / STUDIED_LENGTH)
    if contrast.shape[1] < length or not peak:
        return np.zeros_like(contrast)
    ink = cv2.convertScaleAbs(contrast, alpha=255 / peak)
    # Shrink it along the lines, and less across them. Thickening first keeps a thin line from fading.
    thick = cv2.dilate(ink, np.ones((2 * round(step) + 1, 3), np.uint8))
    height, width = max(1, round(len(ink) / step)), max(1, round(ink.shape[1] / step))
    small = cv2.resize(thick, (width, height), interpolation=cv2.INTER_AREA)
    along = np.ones((1, round(length / step) // 2 * 2 - 1), np.uint8)
    rise = STEEPEST * ink.shape[1] * height / len(ink)
    margin, lines = round(rise / 2) + 1, np.zeros_like(small)
    for slope in np.linspace(-1, 1, 25) * rise / width:
        shear = np.array([[1, 0, 0], [slope, 1, margin - slope * width / 2]])
        # A line that crosses the whole paper may leave at the top or bottom: outside then counts as ink.
        level = cv2.warpAffine(
            small, shear, (width, height + 2 * margin), flags=cv2.INTER_NEAREST, borderValue=255 * may_leave
        )
        is_inked = (level > int(255 * LEAST_STRENGTH / 2)).view(np.uint8)
        may_hold_line = cv2.reduce(is_inked, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[:, 0] >= along.size
        if not may_hold_line.any():
            continue
        opened = np.zeros_like(level)
        opened[may_hold_line] = cv2.morphologyEx(level[may_hold_line], cv2.MORPH_OPEN, along, borderValue=0)
        back = cv2.warpAffine(opened, shear, (width, height), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
        np.maximum(lines, back, out=lines)
    lines = cv2.dilate(lines, np.ones((3, 3), np.uint8))
    return np.asarray(cv2.resize(lines, ink.shape[::-1]) * np.float32(peak / 255))
