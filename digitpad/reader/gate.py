"""The gate: a two-class softmax regression that says whether a candidate is exactly one digit.

It sees the reader's features, how the reader judged them, and the candidate's measurements. It learns from
lines that are pasted together from MNIST's digits and our own styles, where we know which ink is whose.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.ink.page.candidates import Run, find_runs, images_of
from digitpad.ink.page.cutting import HEIGHT, Line, cut_line
from digitpad.ink.raster import disc, scaled
from digitpad.ink.styles import Skeleton
from digitpad.model import softmax
from digitpad.model.examples import Examples
from digitpad.model.objective import Fit
from digitpad.reader.reader import Reader
from digitpad.reader.scoring import gate_features
from digitpad.training.optimisers.lbfgs import Descent

LINES = 2000
L2 = 1.0
PURE = 0.9  # a candidate is one digit if the two have this share of their ink in common
IMPURE = 0.8  # below this it is not; those in between are left out
SKIPPING = 0.2  # the chance that the pen leaves a gap in a digit, and then another
TOUCHING = 0.35  # the share of neighbours that are pushed together


def train_gate(reader: Reader, digits: Examples, skeletons: Sequence[Skeleton], lines: int = LINES) -> Floats:
    rng, rows, labels = np.random.default_rng(0), [], []
    for _ in range(lines):
        ink, owners = _invent_line(digits, skeletons, rng)
        line = cut_line(ink, HEIGHT)
        runs, measurements = find_runs(line.pieces)
        if runs:
            purity = np.array([_purity(line, run, owners) for run in runs])
            clear = (purity >= PURE) | (purity < IMPURE)
            rows.append(gate_features(reader, images_of(line, runs), measurements)[0][clear])
            labels.append(purity[clear] >= PURE)
    return _fit(np.concatenate(rows), np.concatenate(labels).astype(np.uint8))


def _fit(features: Floats, labels: Bytes) -> Floats:
    def measure(theta: Floats) -> Fit:
        totals, weights = softmax.loss_and_gradient(theta, features, labels), theta.copy()
        weights[:, -1] = 0
        objective = totals.loss + L2 / 2 * float(np.vdot(weights, weights))
        return Fit(objective, totals.loss, totals.correct / len(labels), totals.gradient + L2 * weights)

    with_ones = np.column_stack([features[::4], np.ones(len(features[::4]), np.float32)]).astype(np.float64)
    inverse_hessian = np.linalg.inv(0.4 * with_ones.T @ with_ones + L2 * np.eye(with_ones.shape[1])).astype(
        np.float32
    )
    descent = Descent(measure, np.zeros((2, with_ones.shape[1]), np.float32))
    for _ in descent.steps(lambda gradient: gradient @ inverse_hessian, tolerance=1e-4, most=100):
        pass
    return descent.theta


def _invent_line(
    digits: Examples, skeletons: Sequence[Skeleton], rng: np.random.Generator
) -> tuple[Bytes, Array]:
    """A few digits in one hand, and for each pixel, a bit for each digit that has ink there."""
    count, pen, narrowing = rng.integers(1, 7), int(rng.integers(2, 7)), rng.uniform(0.65, 1.35)
    ink, owners = (np.zeros((2 * HEIGHT, 16 * HEIGHT), np.uint8) for _ in range(2))
    for index in range(count):
        glyph = _glyph(digits, skeletons, pen, narrowing, rng)
        while rng.random() < SKIPPING:
            row, column = rng.integers(len(glyph)), rng.integers(glyph.shape[1])
            glyph[
                np.s_[row : row + rng.integers(2, 7)] if rng.random() < 0.7 else np.s_[:, column : column + 2]
            ] = 0
        top = HEIGHT - len(glyph) // 2 + rng.integers(-5, 6)
        rows = np.s_[top : top + len(glyph)]
        # Slide it left until it touches what is there, and then move it a little further or back.
        ends = np.where(ink[rows] > 127, np.arange(ink.shape[1]), 0).max(axis=1)
        starts = np.where(glyph > 127, np.arange(glyph.shape[1]), ink.shape[1]).min(axis=1)
        end = int(np.flatnonzero(ink.any(axis=0)).max(initial=0))
        shift = -rng.integers(0, pen + 2) if rng.random() < TOUCHING else rng.integers(2, 24)
        left = max(2, end - min(12, glyph.shape[1] // 2), int((ends - starts).max()) + shift)
        box = rows, np.s_[left : left + glyph.shape[1]]
        ink[box] = np.maximum(ink[box], glyph)
        owners[box] |= (glyph > 127).view(np.uint8) << index
    return ink, owners


def _glyph(
    digits: Examples, skeletons: Sequence[Skeleton], pen: int, narrowing: float, rng: np.random.Generator
) -> Bytes:
    if rng.random() < 0.5:
        large = scaled(digits.images[rng.integers(len(digits))], 2.4) > 140
        depth = cv2.distanceTransform(large.view(np.uint8), cv2.DIST_L2, 3)
        centres = large & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.9)  # of its strokes
        points = np.argwhere(centres)[:, ::-1].astype(np.float32)
    else:
        points = skeletons[int(rng.integers(len(skeletons)))].vary(1, rng)[0]
    points = (
        (points - points.min(axis=0))
        / max(np.ptp(points, axis=0).max(), 1)
        * (HEIGHT * rng.choice([rng.uniform(0.5, 1.3), rng.uniform(0.85, 1.1)]) - pen)
    )
    x, y = np.rint(points * (narrowing, 1)).astype(np.intp).T + pen
    glyph = np.zeros((y.max() + pen + 1, x.max() + pen + 1), np.uint8)
    glyph[y, x] = 255
    joined = cv2.morphologyEx(cv2.dilate(glyph, disc(pen)), cv2.MORPH_CLOSE, disc(3))
    return np.asarray(cv2.GaussianBlur(joined, (3, 3), 0.6), np.uint8)


def _purity(line: Line, run: Run, owners: Array) -> float:
    """The lesser of a digit's share of the run and the run's share of it, for the best digit."""
    inside = np.concatenate([owners[piece.y, piece.x] for piece in line.pieces[run.start : run.stop]])
    inside, best = inside[inside > 0], 0.0
    for bit in 1 << np.arange(int(owners.max()).bit_length()):
        shared = np.count_nonzero(inside & bit)
        best = max(best, shared / max(len(inside), int(np.count_nonzero(owners == bit)), 1))
    return best
