"""Cut a line of writing into pieces, generously: no piece should hold parts of two digits."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.common.arrays import Array, Bytes
from digitpad.ink.page.binarise import WEAK
from digitpad.ink.raster import disc, scaled, stroke_width

HEIGHT = 48  # every line is scaled so that its digits are about this many pixels high
SLANTS = np.linspace(-0.2, 0.7, 10)
CUT_FROM = 0.75 * HEIGHT  # a narrower component is not cut
SEAM_SPACING = 5  # pixels
BEND = 0.15  # the cost of a seam's step to one side, where crossing a pixel of ink costs 1
DUST = 0.4  # a patch with less ink than this share of a square as wide as the pen
LONGEST_LINE = 400 * HEIGHT


class Piece(NamedTuple):
    """Some of a line's ink. Its edges are those that it has once the line's slant is removed."""

    x: Array  # of each pixel
    y: Array
    left: float
    right: float
    top: float
    bottom: float
    component: int  # pieces that were cut apart have the same one


@dataclass(frozen=True, eq=False)
class Line:
    """A line's ink at the standard height, and its pieces from left to right."""

    ink: Bytes
    pieces: list[Piece]
    stroke: float  # the pen's width
    scale: float  # from the page's pixels to these

    def length_of(self, pieces: list[Piece]) -> float:
        """About how far the pen moved to write them."""
        return sum(len(piece.x) for piece in pieces) / max(self.stroke, 1)


def cut_line(ink: Bytes, height: float) -> Line:
    """`ink` holds one line alone, whose digits are `height` pixels high."""
    scale = min(HEIGHT / height, LONGEST_LINE / max(ink.shape))
    if scale < 1 and (thinnest := 1.5 / scale - stroke_width(ink > 127)) > 1:
        # Or shrinking would fade a hairline.
        ink = np.asarray(cv2.dilate(ink, disc(round(thinnest) + 1)), np.uint8)
    ink = scaled(ink, scale)
    mask = ink > 255 * WEAK
    stroke = stroke_width(ink > 127)
    _, labels = cv2.connectedComponents(mask.view(np.uint8))
    y, x = np.nonzero(mask)
    components = labels[y, x].astype(np.intp)
    is_kept = np.bincount(components)[components] >= DUST * stroke**2
    if not is_kept.any():
        return Line(ink, [], stroke, scale)
    x, y, components = x[is_kept], y[is_kept], components[is_kept]
    upright_x = _deslanted(x, y)
    parts = _parts(upright_x, y, _groups(components))
    pieces = []
    for own in _groups(components * (parts.max() + 1) + parts):
        across, down = upright_x[own], y[own]  # the pixels are in order from top to bottom
        left, right, top, bottom = map(float, (across.min(), across.max() + 1, down[0], down[-1] + 1))
        pieces.append(Piece(x[own], down, left, right, top, bottom, int(components[own[0]])))
    return Line(ink, sorted(pieces, key=lambda piece: piece.left + piece.right), stroke, scale)


def _groups(keys: Array) -> list[Array]:
    """The indices that have each key."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)


def _deslanted(x: Array, y: Array) -> Array:
    """The pixels' places across, sheared by whichever slant stacks the ink into the fewest columns."""
    options = np.rint(x + np.outer(SLANTS, y - y.mean())).astype(np.intp)
    best: Array = max(options, key=lambda across: np.square(np.bincount(across - across.min())).sum())
    return best


def _parts(x: Array, y: Array, components: list[Array]) -> Array:
    """For each pixel, which part of its component it falls in when that is cut along its least-ink seams."""
    parts = np.zeros(len(x), np.intp)
    wide = [own for own in components if np.ptp(x[own]) + 1 >= CUT_FROM and np.ptp(y[own]) + 1 >= HEIGHT / 3]
    if not wide:
        return parts

    # Lay the components side by side with their middle rows level, so that one search serves them all.
    middle = max(int(np.ptp(y[own])) for own in wide) // 2 + 1
    starts = np.cumsum([0, *(np.ptp(x[own]) + 2 for own in wide)])
    rows = [y[own] - (y[own[0]] + y[own[-1]]) // 2 + middle for own in wide]
    columns = [x[own] - x[own].min() + start for own, start in zip(wide, starts, strict=False)]
    ink = np.zeros((2 * middle + 1, starts[-1]), np.float32)
    ink[np.concatenate(rows), np.concatenate(columns)] = 1
    ink[:, starts[1:] - 1] = np.inf  # a seam stays within its own component's box

    # A seam runs from top to bottom. Find the cheapest through each pixel of the middle row.
    (above, paths_above), (below, paths_below) = _seams(ink[: middle + 1]), _seams(ink[middle:][::-1])
    seams = np.vstack([paths_above[:-1], paths_below[::-1]])
    for own, row, column, (start, end) in zip(wide, rows, columns, pairwise(starts), strict=True):
        chosen = start + _cheapest(above[start : end - 1] + below[start : end - 1])
        parts[own] = (column[:, None] > seams[:, chosen][row]).sum(axis=1)
    return parts


def _cheapest(costs: Array) -> Array:
    """The cheapest columns that are `SEAM_SPACING` apart, and not at either end."""
    is_free = [SEAM_SPACING - 1 <= column < len(costs) - SEAM_SPACING + 1 for column in range(len(costs))]
    chosen = []
    for column in np.argsort(costs, kind="stable").tolist():
        if is_free[column]:
            chosen.append(column)
            near = slice(max(0, column - SEAM_SPACING), column + SEAM_SPACING + 1)
            is_free[near] = [False] * len(is_free[near])
    return np.array(chosen, np.intp)


def _seams(ink: Array) -> tuple[Array, Array]:
    """For each pixel of the last row, the cheapest path from the first: its cost, and its columns."""
    columns = np.arange(ink.shape[1])
    options, moves = np.full((3, len(columns)), np.inf, np.float32), np.zeros(ink.shape, np.intp)
    costs = ink[0].copy()
    for row in range(1, len(ink)):
        options[0], options[1, 1:], options[2, :-1] = costs, costs[:-1] + BEND, costs[1:] + BEND
        moves[row] = options.argmin(axis=0)
        costs = options.min(axis=0) + ink[row]
    paths, steps = np.empty(ink.shape, np.intp), np.array([0, -1, 1])[moves]
    for row in reversed(range(len(ink))):
        paths[row] = columns
        columns = columns + steps[row, columns]
    return costs, paths
