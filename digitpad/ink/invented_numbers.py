"""Invent whole numbers from MNIST's digits and our own styles. Each stroke is labelled with its digit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.ink.page.cutting import HEIGHT
from digitpad.ink.raster import scaled
from digitpad.ink.styles import LETTER, Skeleton

NOBODY = -1  # the owner of ink that is part of no digit

# Chances.
WORD = 0.12  # that it writes letters, not digits
STYLED = 0.6  # that a digit is in one of our styles, not from MNIST
ZERO = 0.12  # that it is a 0, besides its usual share: amounts are full of them
LIFTED = 0.35  # that the pen is lifted at a corner
TOUCHING = 0.3  # that a digit is pushed into the one before it
JOINED, JOINED_TO_ZERO = 0.12, 0.36  # that the pen trails from one digit to the next
SIGNED = 0.08  # that a dot or a dash comes first, and that one follows a digit

# Means and standard deviations.
LOG_WIDENING, SLANT = (0.03, 0.2), (0.05, 0.14)  # of a whole number
SIZE, ZERO_SIZE = (1, 0.17), (0.85, 0.17)  # of a digit, as a share of the line's height
WOBBLE, SAG = (0, 3), (2, 3)  # pixels: of a digit off its line, and of a joining stroke

# Ranges.
SIZES = (0.45, 1.5)
SPACING, TOUCHING_SPACE, SIGN_SPACE, DASH = (4, 26), (-6, 2), (2, 14), (12, 80)  # pixels

CORNER = 5  # curves of a style whose ends are this near meet at a corner
PEN = 3  # strokes this near each other touch
MOST_TUCKED = 0.3 * HEIGHT  # how far a digit may lie under the one before it


class Stroke(NamedTuple):
    """Pen positions, on a line whose digits are about `HEIGHT` high."""

    points: Floats
    owner: int  # the place of its digit in the number


class Number(NamedTuple):
    digits: list[int]
    strokes: list[Stroke]


class Writer:
    """Writes random numbers, each in a different hand."""

    def __init__(self, images: Bytes, labels: Array, skeletons: Sequence[Skeleton], seed: int) -> None:
        self._images = [images[labels == digit] for digit in range(10)]
        self._styles = [[each for each in skeletons if each.digit == digit] for digit in range(LETTER + 1)]
        self.rng = np.random.default_rng(seed)

    def number(self, most_digits: int, untidy: bool) -> Number:
        """An untidy one may have joining strokes and signs."""
        rng = self.rng
        digits = [
            0 if rng.random() < ZERO else int(rng.integers(10)) for _ in range(rng.integers(most_digits) + 1)
        ]
        digits = [LETTER] * len(digits) if rng.random() < WORD else digits
        widening, slant, spacing = (
            np.exp(rng.normal(*LOG_WIDENING)),
            rng.normal(*SLANT),
            rng.uniform(*SPACING),
        )
        strokes = [Stroke(self._sign(), NOBODY)] if untidy and rng.random() < SIGNED else []
        for place, digit in enumerate(digits):
            height = HEIGHT * np.clip(rng.normal(*(ZERO_SIZE if digit == 0 else SIZE)), *SIZES)
            shape = np.array([[widening, 0], [-slant, 1]]) * height
            drop = rng.normal(*WOBBLE) + (HEIGHT - height) * rng.uniform(0, 0.5)  # a small digit sits lower
            own = [points @ shape + (0, drop) for points in self._digit(digit)]
            space = (
                rng.uniform(*TOUCHING_SPACE)
                if rng.random() < TOUCHING
                else rng.uniform(0.3, 1) * spacing + PEN
            )
            own = _placed_after(strokes, own, space)
            if untidy and place and rng.random() < (JOINED_TO_ZERO if digit == 0 else JOINED):
                earlier = np.concatenate([each.points for each in strokes if each.owner == place - 1])
                strokes.append(Stroke(self._join(earlier, np.concatenate(own)), NOBODY))
            strokes += [Stroke(points, place) for points in own]
            if untidy and rng.random() < SIGNED:
                (sign,) = _placed_after(strokes, [self._sign()], rng.uniform(*SIGN_SPACE))
                strokes.append(Stroke(sign, NOBODY))
        return Number(digits, strokes)

    def _digit(self, digit: int) -> list[Floats]:
        """The strokes of a digit that is 1 high, centred on 0."""
        rng = self.rng
        if digit == LETTER or rng.random() < STYLED:
            skeleton = self._styles[digit][rng.integers(len(self._styles[digit]))]
            path = skeleton.vary(1, rng)[0]
            lifts = [
                start
                for start in skeleton.curve_starts
                if math.dist(path[start - 1], path[start]) > CORNER or rng.random() < LIFTED
            ]
            strokes = np.split(path, lifts)
        else:
            strokes = [_centre_line(self._images[digit][rng.integers(len(self._images[digit]))])]
        points = np.concatenate(strokes)
        centre, (width, height) = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
        return [(stroke - centre) / max(height, 0.7 * width, 1) for stroke in strokes]

    def _join(self, earlier: Floats, later: Floats) -> Floats:
        """A curve from the right of one digit to the upper left of the next."""
        start = earlier[np.argmax(earlier @ (1, self.rng.choice([-2, -2, 0, 2])))]
        end = later[np.argmin(later @ (self.rng.uniform(0, 1), 1))]
        return _curve(start, end, sag=self.rng.normal(*SAG))

    def _sign(self) -> Floats:
        """A point or a comma, or else a dash."""
        rng = self.rng
        if rng.random() < 0.5:
            start = np.array([0, HEIGHT * rng.uniform(0.25, 0.5)])
            return _curve(start, start + rng.choice([1, 8]) * rng.normal((-0.4, 1), 0.4), sag=0)
        start = np.array([0, HEIGHT * rng.uniform(-0.1, 0.4)])
        length, slope = rng.uniform(*DASH), rng.normal(-0.1, 0.2)
        return _curve(start, start + length * np.array([1, slope]), sag=rng.normal(0, 2))


def _curve(start: Floats, end: Floats, sag: float) -> Floats:
    along = np.linspace(0, 1, 80)[:, None]
    points: Floats = start + along * (end - start) + 4 * along * (1 - along) * (0, sag)
    return points


def _centre_line(image: Bytes) -> Floats:
    """Points along the middle of an MNIST digit's strokes."""
    large = scaled(image, 3) > 140
    depth = cv2.distanceTransform(large.view(np.uint8), cv2.DIST_L2, 3)
    is_ridge = large & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.9)
    return np.argwhere(is_ridge)[:, ::-1].astype(np.float32)


def _placed_after(written: list[Stroke], own: list[Floats], space: float) -> list[Floats]:
    """Slide some strokes left until they touch what is written, and then move them right by `space`."""
    if not written:
        return own
    old, new = np.concatenate([stroke.points for stroke in written[-6:]]), np.concatenate(own)
    is_level = abs(old[:, 1, None] - new[::2, 1]) < PEN
    overlaps = (old[:, 0, None] - new[::2, 0])[is_level]
    least = old[:, 0].max() - new[:, 0].min() - min(MOST_TUCKED, np.ptp(new[:, 0]) / 2)
    shift = np.array([overlaps.max(initial=least) + space, 0])
    return [points + shift for points in own]
