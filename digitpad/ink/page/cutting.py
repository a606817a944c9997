"""Cut a line of writing into pieces, generously: no piece should hold parts of two digits."""

from dataclasses import dataclass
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


def cut_line(ink: Bytes, height: float) -> Line:
    """`ink` holds one line alone, whose digits are `height` pixels high."""
    scale = min(HEIGHT / height, LONGEST_LINE / max(ink.shape))
    if scale < 1 and (thinnest := 1.5 / scale - stroke_width(ink > 127)) > 1:
        ink = np.asarray(
            cv2.dilate(ink, disc(round(thinnest) + 1)), np.uint8
        )  # or shrinking would fade a hairline
    ink = scaled(ink, scale)
    mask = ink > 255 * WEAK
    stroke = stroke_width(ink > 127)
    _, labels = cv2.connectedComponents(mask.view(np.uint8))
    y, x = np.nonzero(mask)
    if not len(y):
        return Line(ink, [], stroke, scale)
    upright_x = _deslanted(x, y)
    owners = labels[y, x]
    order = np.argsort(owners, kind="stable")
    pieces = []
    for component, members in enumerate(np.split(order, np.flatnonzero(np.diff(owners[order])) + 1)):
        if len(members) >= DUST * stroke**2:
            parts = _parts(upright_x[members], y[members])
            for part in (members[parts == number] for number in np.unique(parts)):
                left, right = float(upright_x[part].min()), float(upright_x[part].max() + 1)
                top, bottom = float(y[part].min()), float(y[part].max() + 1)
                pieces.append(Piece(x[part], y[part], left, right, top, bottom, component))
    return Line(ink, sorted(pieces, key=lambda piece: piece.left + piece.right), stroke, scale)


def _deslanted(x: Array, y: Array) -> Array:
    """The pixels' places across, sheared by whichever slant stacks the ink into the fewest columns."""
    options = [np.rint(x + slant * (y - y.mean())).astype(np.intp) for slant in SLANTS]
    best: Array = max(options, key=lambda across: np.square(np.bincount(across - across.min())).sum())
    return best


def _parts(x: Array, y: Array) -> Array:
    """For each pixel of a component, which part it falls in when that is cut along its least-ink seams."""
    x, y = x - x.min(), y - y.min()
    width, height = x.max() + 1, y.max() + 1
    if width < CUT_FROM or height < HEIGHT / 3:
        return np.zeros(len(x), np.intp)
    ink = np.zeros((height, width), np.float32)
    ink[y, x] = 1
    # A seam runs from top to bottom. Find the cheapest through each pixel of the middle row.
    middle = height // 2
    (above, paths_above), (below, paths_below) = _seams(ink[: middle + 1]), _seams(ink[middle:][::-1])
    costs, chosen = above + below, []
    costs[: SEAM_SPACING // 2 + 2] = costs[-SEAM_SPACING // 2 - 1 :] = np.inf
    while np.isfinite(costs.min()):
        chosen.append(column := int(costs.argmin()))
        costs[max(0, column - SEAM_SPACING) : column + SEAM_SPACING + 1] = np.inf
    seams = np.vstack([paths_above[:-1], paths_below[::-1]])[:, chosen]
    parts: Array = (x[:, None] > seams[y]).sum(axis=1)
    return parts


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
