"""Fit the two gates, one for pages and one for the canvas, to the candidates of invented numbers."""

from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.ink.drawing import frame_strokes
from digitpad.ink.framing import FINE_PEN
from digitpad.ink.invented_numbers import Writer
from digitpad.ink.invented_paper import inked
from digitpad.ink.page.candidates import Run, Sizes, find_runs
from digitpad.ink.page.cutouts import thumbnails_of
from digitpad.ink.page.cutting import HEIGHT, cut_line
from digitpad.model.objective import Objective
from digitpad.reader.gate import CLASSES, PART, SEVERAL, STRAY, gate_features
from digitpad.reader.reader import Reader
from digitpad.reader.strokes import MOST_DIGITS, stroke_candidates
from digitpad.training.optimisers.lbfgs import lbfgs

NUMBERS = 25_000  # for each gate
LONGEST = 7  # digits in a number on paper
L2, TOLERANCE = 2.0, 1e-3
WRONG_KEPT = 0.3  # the share of a page's wrong candidates that is learned from: there are very many

# A candidate's purity for a digit is the lesser of its share of that digit and that digit's share of it.
PURE = 0.92  # it is that digit
NEARLY_BEST = 0.03  # so is one whose purity is this near to the digit's best candidate's,
HOPELESS = 0.65  # unless it is below this
IMPURE = 0.8  # it is not; those in between are left out
CLEAN = 0.85  # a wrong candidate with this share from one digit is a part of it
MOST_STRAY = 0.6  # one with more ink than this from no digit is stray
ALLOWED_STRAY = 0.23  # this much does not make it less pure
UNCLEAR = -1


class Candidates(NamedTuple):
    images: Bytes
    sizes: Sizes
    labels: Array


def train_gate(
    reader: Reader, writer: Writer, invent: Callable[[Writer], Candidates], numbers: int = NUMBERS
) -> Floats:
    rows, labels = [], []
    for _ in range(numbers):
        candidates = invent(writer)
        rows.append(gate_features(reader, candidates.images, candidates.sizes)[0])
        labels.append(candidates.labels)
    objective = Objective(np.concatenate(rows), np.concatenate(labels), L2)
    theta: Floats = np.zeros((CLASSES, rows[0].shape[1] + 1), np.float32)
    for step in lbfgs(objective, theta, writer.rng, TOLERANCE):
        theta = step.after if step else theta
    return theta


def on_paper(writer: Writer) -> Candidates:
    runs: list[Run] = []
    while not runs:  # a small digit by a skipping pen may have none
        number = writer.number(LONGEST, untidy=True)
        ink, owners = inked(number, writer.rng)
        line = cut_line(ink, HEIGHT)
        runs, sizes = find_runs(line.pieces)
    labels = label_runs(runs, [owners[piece.y, piece.x] for piece in line.pieces], number.digits)
    kept = (labels != UNCLEAR) & ((labels < PART) | (writer.rng.random(len(runs)) < WRONG_KEPT))
    return Candidates(thumbnails_of(line, list(compress(runs, kept))), sizes.of(kept), labels[kept])


def label_runs(runs: list[Run], owners: list[Bytes], digits: list[int]) -> Array:
    """`owners` has an array for each piece, with a bit for each digit that has ink on each pixel."""
    starts, stops = np.array(runs).T
    bits = 1 << np.arange(len(digits))

    def count(test: Callable[[Bytes], Array]) -> Array:
        """How many of each run's pixels pass a test, with a row for each run and a last one for the line."""
        counts = np.array([test(each[:, None]).sum(axis=0) for each in owners])
        totals = np.vstack([0 * counts[0], np.cumsum(counts, axis=0)])
        return np.vstack([totals[stops] - totals[starts], totals[-1]])

    # Where two digits cross, the ink may go to either.
    alone, shared = count(lambda pixels: pixels == bits), count(lambda pixels: pixels & bits > 0)[:-1]
    owned, stray = count(lambda pixels: pixels > 0)[:-1], count(lambda pixels: pixels == 0)[:-1]
    completeness = alone[:-1] / np.maximum(alone[-1], 1)
    cleanness = shared / np.maximum(owned, (1 - ALLOWED_STRAY) * (owned + stray))
    purity = np.minimum(completeness, cleanness)

    labels = np.where(cleanness.max(axis=1) >= CLEAN, PART, SEVERAL)
    labels[purity.max(axis=1) >= IMPURE] = UNCLEAR
    is_digit = (purity >= np.clip(purity.max(axis=0) - NEARLY_BEST, HOPELESS, PURE)).any(axis=1)
    labels[is_digit] = np.array(digits)[purity.argmax(axis=1)][is_digit]
    labels[(stray > MOST_STRAY * (owned + stray))[:, 0]] = STRAY
    return labels


def on_canvas(writer: Writer) -> Candidates:
    number = writer.number(MOST_DIGITS, untidy=False)
    strokes = tuple(stroke.points.astype(np.float32) for stroke in number.strokes)
    owners = np.array([stroke.owner for stroke in number.strokes])
    order, runs, sizes = stroke_candidates(strokes)
    images, labels = [], []
    for start, stop in runs:
        own = order[start:stop]
        images.append(frame_strokes(tuple(strokes[index] for index in own), FINE_PEN))
        first = owners[own[0]]
        is_whole = np.count_nonzero(owners == first) == len(own)
        labels.append(SEVERAL if np.ptp(owners[own]) else number.digits[first] if is_whole else PART)
    return Candidates(np.array(images), sizes, np.array(labels))
