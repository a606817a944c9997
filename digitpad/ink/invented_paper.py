"""Put an invented number on paper, with the faults of a real pen and a real photo."""

from __future__ import annotations

import cv2
import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.ink.invented_numbers import NOBODY, Number
from digitpad.ink.page.cutting import HEIGHT
from digitpad.ink.raster import disc

# In pixels.
PENS = (2, 3, 3, 4, 4, 5, 5, 6, 7)  # widths
BRUSHES = (8, 10, 12)  # a digit by itself may be painted with one of these
MARGIN = 8
SPECK_SIZE, SPECK_SPACING = (4, 2), 12
LEAST_BLUR, MOST_BLUR = 0.4, 0.25  # the second is a share of the pen's width

# Chances.
SKIPPING = 0.15  # that the pen leaves a gap in a digit, and then another
SPECKED, RULED = 0.25, 0.25 / 3  # of the paper

SPECK_INK, RULE_INK = 200, 220


def inked(number: Number, rng: np.random.Generator) -> tuple[Bytes, Bytes]:
    """Its ink and, for each pixel, a bit for each digit that has ink there."""
    pen = int(rng.choice(PENS if len(number.digits) > 1 else PENS + BRUSHES * 2))
    every = np.concatenate([stroke.points for stroke in number.strokes])
    corner, (width, height) = every.min(axis=0) - MARGIN, np.ptp(every, axis=0).astype(int) + 2 * MARGIN + 1
    ink, owners = np.zeros((2, height, width), np.uint8)
    for owner in {stroke.owner for stroke in number.strokes}:
        points = np.concatenate([stroke.points for stroke in number.strokes if stroke.owner == owner])
        is_inked = _trace(points - corner, ink.shape, pen, rng) > 0
        ink[is_inked] = 255
        if owner != NOBODY:
            owners[is_inked] |= 1 << owner

    if rng.random() < SPECKED:
        for start in rng.random((rng.integers(1 + width // SPECK_SPACING), 2)) * (width, height):
            cv2.line(ink, start.astype(int), (start + rng.normal(0, SPECK_SIZE)).astype(int), SPECK_INK, 2)
    if rng.random() < RULED:
        left, right = np.sort(rng.integers(-width // 2, 3 * width // 2, 2))
        row = round(HEIGHT * rng.uniform(0.35, 0.55) - corner[1])  # near the digits' feet
        cv2.line(ink, (left, row), (right, row + rng.integers(-3, 4)), RULE_INK, 2)
    blurred = cv2.GaussianBlur(ink, (0, 0), rng.uniform(LEAST_BLUR, MOST_BLUR * pen))
    return np.asarray(blurred, np.uint8), owners


def _trace(points: Floats, shape: tuple[int, ...], pen: int, rng: np.random.Generator) -> Bytes:
    x, y = np.rint(points).astype(np.intp).T
    path = np.zeros(shape, np.uint8)
    path[y, x] = 1
    trace = cv2.morphologyEx(cv2.dilate(path, disc(pen)), cv2.MORPH_CLOSE, disc(3))
    while rng.random() < SKIPPING:
        index = rng.integers(len(x))
        cv2.circle(trace, (x[index], y[index]), pen // 2 + int(rng.integers(1, 5)), 0, -1)
    return np.asarray(trace, np.uint8)
