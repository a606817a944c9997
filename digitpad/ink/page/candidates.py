"""Every run of neighbouring pieces that might be one digit, with its image and its measurements."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.ink.framing import FINE, MNIST_FRAMING, Framing
from digitpad.ink.page.binarise import WEAK
from digitpad.ink.page.cutting import HEIGHT, Line, Piece
from digitpad.ink.raster import disc, scaled, shrink

# As shares of the line's height.
WIDEST, LOWEST, WIDEST_GAP = 1.7, 0.35, 0.45
SPECK = 0.06  # as a share of the ink of a candidate's largest piece
MOST_PIECES = 16
NEIGHBOURHOOD = 3  # pieces on each side, that a run's cuts and gaps are measured against
_CRISP = np.interp(np.arange(256), [255 * WEAK, 230], [0, 255]).astype(
    np.uint8
)  # blur would fill small loops


class Run(NamedTuple):
    """The pieces from `start` up to `stop`."""

    start: int
    stop: int


def find_runs(pieces: Sequence[Piece]) -> tuple[list[Run], Floats]:
    """The runs of a plausible size, and a row of measurements for each, in units of the line's height."""
    runs, rows = [], []
    for start, first in enumerate(pieces):
        left, right, top, bottom, gap = first.left, first.right, first.top, first.bottom, 0.0
        before = pieces[max(0, start - NEIGHBOURHOOD) : start]
        for stop in range(start + 1, min(start + MOST_PIECES, len(pieces)) + 1):
            last = pieces[stop - 1]
            gap = max(gap, last.left - right)
            left, right = min(left, last.left), max(right, last.right)
            top, bottom = min(top, last.top), max(bottom, last.bottom)
            after, inside = pieces[stop : stop + NEIGHBOURHOOD], pieces[start:stop]
            components = {piece.component for piece in inside}
            is_whole = len(components) == 1 and all(
                each.component not in components for each in (*before, *after)
            )
            if gap > WIDEST_GAP * HEIGHT or (
                right - left > WIDEST * HEIGHT and not is_whole and len(components) > 1
            ):
                break
            if bottom - top >= LOWEST * HEIGHT and (right - left <= WIDEST * HEIGHT or is_whole):
                runs.append(Run(start, stop))
                rows.append(_measurements((left, right, top, bottom), gap, components, before, after))
    return runs, np.array(rows, np.float32).reshape(len(runs), MEASUREMENTS)


MEASUREMENTS = 14
WIDTH, CUT_SIDES, OVERLAPS = 0, [7, 10], [9, 12]  # some of their columns


def _measurements(
    edges: tuple[float, float, float, float],
    gap: float,
    own: set[int],
    before: Sequence[Piece],
    after: Sequence[Piece],
) -> list[float]:
    left, right, top, bottom = edges
    width, height = (right - left) / HEIGHT, (bottom - top) / HEIGHT
    sides = [
        (
            any(each.component in own for each in before),
            min((left - each.right for each in before), default=HEIGHT),
        ),
        (
            any(each.component in own for each in after),
            min((each.left - right for each in after), default=HEIGHT),
        ),
    ]
    row = [
        width,
        max(width - 0.9, 0),
        min(height, 0.85),
        max(height - 1.2, 0),
        gap / HEIGHT,
        min(gap, 1),
        min(len(own) - 1, 2),
    ]
    for is_cut, space in sides:
        row += [is_cut, min(max(space / HEIGHT, 0), 0.25), min(max(-space / HEIGHT, 0), 0.5)]
    return [*row, max(0.3 - width, 0) * (sides[0][0] or sides[1][0])]


def images_of(line: Line, runs: Sequence[Run], framing: Framing = MNIST_FRAMING) -> Bytes:
    """Each run's ink alone, framed, with its strokes as wide as the framing's."""
    boxes = np.zeros((len(runs), framing.size * FINE, framing.size * FINE), np.uint8)
    for box, (start, stop) in zip(boxes, runs, strict=True):
        pieces = _without_specks(line.pieces[start:stop])
        x, y = np.concatenate([piece.x for piece in pieces]), np.concatenate([piece.y for piece in pieces])
        left, top = x.min(), y.min()
        ink = np.zeros((y.max() - top + 1, x.max() - left + 1), np.uint8)
        ink[y - top, x - left] = _CRISP[line.ink[y, x]]
        _fit(ink, line.stroke, framing.stroke, box)
    strip = shrink(boxes.reshape(-1, boxes.shape[2]), framing.size, framing.size * len(runs))
    return framing.centre(strip.reshape(len(runs), framing.size, framing.size))


def _without_specks(pieces: list[Piece]) -> list[Piece]:
    """A speck beside a digit would change its framing."""
    least = SPECK * max(len(piece.x) for piece in pieces)
    large = {piece.component for piece in pieces if len(piece.x) >= least}
    return [piece for piece in pieces if piece.component in large]


def _fit(ink: Bytes, stroke: float, wanted: float, box: Bytes) -> None:
    """Scale the ink to fill the box, once its strokes are widened to the wanted share of that."""
    side, size = len(box), max(ink.shape)
    extra = max(0.0, side * (wanted - stroke / size) / max(1 - stroke / size, 0.1))
    fitted = scaled(ink, (side - extra) / size)
    top, left = (side - len(fitted)) // 2, (side - fitted.shape[1]) // 2
    box[top : top + len(fitted), left : left + fitted.shape[1]] = fitted
    # Discs come in whole pixels, so blend the two nearest.
    radius, rest = divmod(extra / 2, 1)
    thinner, thicker = (cv2.dilate(box, disc(2 * int(radius) + more)) for more in (1, 3))
    cv2.addWeighted(thinner, 1 - rest, thicker, rest, 0, dst=box)
