"""Invent handwriting in styles that MNIST lacks, as random variations of a few stroke skeletons."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.common.errors import InputError
from digitpad.ink.framing import Framing

# Lengths are in hundredths of the skeleton's height.
SPACING = 2.5  # between pen positions
JITTER = 3.5  # of each point on its own
LOOSE_JITTER = 8.0  # of a curve's end that joins nothing: pens land and lift early or late
WARP = 4.0  # of neighbouring points together
SHAKE = 1.6  # the unsteadiness of a hand that holds a mouse
FURTHEST = 200  # of a point from the corner: a flourish may leave the square
STROKE_WIDTHS = (0.067, 0.067, 0.083, 0.083, 0.083, 0.1, 0.117, 0.167)  # as shares of the digit's size

LETTER = 10  # stands in for the digit, in the skeleton of any letter

Curves = Sequence[Sequence[tuple[float, float]]]


def parse_curves(text: str) -> Curves:
    """Read curves that are written as "x,y x,y x,y | x,y x,y", on a square of 100."""
    try:
        curves = [
            [(float(x), float(y)) for x, y in (point.split(",") for point in curve.split())]
            for curve in text.split("|")
            if curve.strip()
        ]
        if all(len(curve) > 1 and np.abs(curve).max() <= FURTHEST for curve in curves):
            return curves
    except ValueError:
        pass
    raise InputError(
        'a drawing is curves of two or more points from 0 to 100, like "20,10 80,10 | 80,10 40,90".'
    )


@dataclass(frozen=True)
class Skeleton:
    """One way to write a digit: smooth curves through points. A point that is used twice is a joint."""

    digit: int
    name: str
    curves: Curves

    @cached_property
    def points(self) -> list[tuple[float, float]]:
        return sorted({point for curve in self.curves for point in curve})

    @cached_property
    def jitters(self) -> Floats:
        """(points, 1): how far each point strays."""
        uses = Counter(point for curve in self.curves for point in curve)
        loose = {end for curve in self.curves for end in (curve[0], curve[-1]) if uses[end] == 1}
        return np.array([[LOOSE_JITTER if point in loose else JITTER] for point in self.points])

    @cached_property
    def blends(self) -> list[Floats]:
        """For each curve, (pen positions, points): each position is a fixed blend of the points."""
        blends = []
        for curve in self.curves:
            picks = np.eye(len(self.points))[[self.points.index(point) for point in curve]]
            picks = np.vstack([2 * picks[0] - picks[1], picks, 2 * picks[-1] - picks[-2]])
            lengths = np.linalg.norm(np.diff(curve, axis=0), axis=1)
            spans = [
                _catmull_rom(int(length / SPACING) + 3) @ picks[i : i + 4] for i, length in enumerate(lengths)
            ]
            blends.append(np.vstack(spans, dtype=np.float32))
        return blends

    @cached_property
    def blend(self) -> Floats:
        return np.vstack(self.blends)

    @property
    def curve_starts(self) -> list[int]:
        """The pen positions at which the second and later curves start."""
        return list(accumulate(len(blend) for blend in self.blends[:-1]))

    def path(self) -> Floats:
        """(pen positions, 2): the skeleton itself."""
        return self.blend @ np.array(self.points, np.float32)

    def vary(self, count: int, rng: np.random.Generator) -> Floats:
        """(count, pen positions, 2): the skeleton as `count` different hands might write it."""
        points = np.array(self.points) - 50
        points = points + self.jitters * rng.normal(size=(count, *points.shape))

        waves = np.sin(
            points @ rng.normal(0, 0.045, (count, 2, 3)) + rng.uniform(0, 2 * np.pi, (count, 1, 3))
        )
        points += waves @ rng.normal(0, WARP, (count, 3, 2))

        # The same map stretches, slants and tilts every point of a variation.
        x_to_x, y_to_x = np.exp(rng.normal(0, 0.22, count)), rng.normal(-0.15, 0.16, count)
        x_to_y = rng.normal(-0.03, 0.14, count)
        points = points @ np.array([[x_to_x, x_to_y], [y_to_x, np.ones(count)]]).transpose(2, 0, 1)

        path = self.blend @ points.astype(np.float32)
        knots = np.arange(0, len(self.blend) + 5, 5)
        between_knots = np.maximum(0, 1 - abs(np.arange(len(self.blend))[:, None] - knots) / 5)
        shake = rng.normal(size=(count, len(knots), 2)) * SHAKE * rng.random((count, 1, 1)) ** 2
        shaken: Floats = path + between_knots.astype(np.float32) @ shake.astype(np.float32)
        return shaken

    def write(self, count: int, rng: np.random.Generator) -> Bytes:
        """`count` variations as 28×28 digits, with strokes from thin to thick."""
        paths = self.vary(count, rng)
        widths = np.sort(np.resize(STROKE_WIDTHS, count))
        return np.concatenate(
            [Framing(stroke=width).points(paths[widths == width]) for width in np.unique(widths)]
        )


def _catmull_rom(count: int) -> Array:
    """(count, 4): how much of four successive points is in each position between the middle two."""
    powers = np.vander(np.linspace(0, 1, count), 4, increasing=True)
    shares: Array = powers @ np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    return shares
