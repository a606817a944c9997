"""Remove the printed lines of ruled and squared paper, and the box of a form."""

import cv2
import numpy as np

from digitpad.common.arrays import Array, Floats
from digitpad.ink.raster import disc

RULE_SLOPES = np.linspace(-0.2, 0.2, 41)
_STRIPS = 48


def without_box(ink: Floats) -> Floats:
    """If the largest mark is a thin rectangle with writing in it, just the writing."""
    marked = (ink > 0.3 * ink.max()).astype(np.uint8)
    outlines, family = cv2.findContours(marked, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [index for index in range(len(outlines)) if family[0, index, 3] >= 0]
    if not holes:
        return ink
    largest = max(holes, key=lambda index: cv2.contourArea(outlines[index]))
    hole = cv2.convexHull(outlines[largest])  # the hull, since the digit may touch the box
    area, (_, sides, _) = cv2.contourArea(hole), cv2.minAreaRect(hole)
    box_area = cv2.contourArea(outlines[family[0, largest, 3]])
    if area < 0.93 * np.prod(sides) or area < 0.7 * box_area or min(sides) < 0.1 * max(ink.shape):
        return ink
    inside = cv2.fillConvexPoly(np.zeros(ink.shape, np.uint8), hole, 1)
    writing: Floats = ink * cv2.erode(inside, disc(2 * round(max(ink.shape) / 150) + 5), borderValue=0)
    *_, height = cv2.boundingRect((writing > max(0.2 * ink.max(), 0.4 * writing.max())).astype(np.uint8))
    return writing if height > 0.25 * min(sides) else ink  # or it is a square 0, perhaps with a dot


def without_rules(ink: Floats) -> Floats:
    """Take away straight lines that cross the whole picture, and mend the strokes that they cut."""
    size = max(ink.shape)
    if min(ink.shape) < 40:
        return ink
    slack = 2 * round(size / 300) + 3
    across, down = _rules(ink, slack), _rules(np.ascontiguousarray(ink.T), slack).T
    rules = np.maximum(across, down)
    if rules.max() < 0.15 * ink.max():
        return ink
    rest = np.maximum(ink - 1.15 * rules - 0.6 * np.minimum(across, down), 0)
    left, top, width, height = cv2.boundingRect((rest > 0.4 * rest.max()).astype(np.uint8))
    clear_of_frame = min(left, top, ink.shape[1] - left - width, len(ink) - top - height) > 0.02 * size
    lines = max(_count_lines(across[:, across.shape[1] // 2]), _count_lines(down[len(down) // 2]))
    thin = np.mean(rules > rules.max() / 2) < 0.02 + slack / size or rules.max() < 0.6 * rest.max()
    if size <= 100 and not (lines >= 3 and clear_of_frame and rest.max() > 0.8 * ink.max()):
        return ink  # a thumbnail's strokes often run from side to side
    if lines < 3 and not (clear_of_frame and thin and rest.max() > 0.5 * ink.max() and height > 0.1 * size):
        return ink  # they are strokes of a digit that fills the frame
    mended = cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((2 * slack + 1, 2 * slack + 1), np.uint8))
    if rest.max() < 0.4 * rules.max():
        return np.zeros_like(ink)  # only crumbs of the lines are left
    cleaned: Floats = np.minimum(ink, mended)
    return cleaned


def _rules(ink: Floats, slack: int) -> Floats:
    """At each pixel, the strength of the strongest nearly level line through it, from side to side."""
    height, width = ink.shape
    widened = cv2.dilate(ink, np.ones((slack, 1), np.uint8))
    strips = cv2.resize(widened, (_STRIPS, height), interpolation=cv2.INTER_AREA).T  # (strip, row)
    if min(strips[:3].max(), strips[-3:].max()) < 0.15 * ink.max():
        return np.zeros_like(ink)
    margin = 2 * int(width * RULE_SLOPES[-1] / 2) + 4
    padded = np.pad(strips, ((0, 0), (margin, margin)), constant_values=np.inf)
    rules = np.zeros_like(padded)
    strip = np.arange(_STRIPS)[:, None]
    rows = np.arange(height + margin) + margin // 2
    for slope in RULE_SLOPES:
        along = rows + np.trunc(slope * width * ((strip + 0.5) / _STRIPS - 0.5)).astype(np.intp)
        found = np.sort(padded[strip, along], axis=0)
        # Nearly its weakest part speaks for a line. Most of it may lie outside the picture.
        strength = np.where(np.isfinite(found[_STRIPS // 8]), found[_STRIPS // 12], 0)
        rules[strip, along] = np.maximum(rules[strip, along], strength)
    return np.asarray(
        cv2.resize(np.ascontiguousarray(rules[:, margin:-margin].T), (width, height)), np.float32
    )


def _count_lines(profile: Array) -> int:
    on_line = profile > (profile.max() + profile.min()) / 2
    return int(np.count_nonzero(np.diff(on_line.astype(int), prepend=0) == 1))
