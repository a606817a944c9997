"""Every run of neighbouring pieces that might be one digit, with its measurements."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Array
from digitpad.ink.page.cutting import HEIGHT, Piece

# As shares of the line's height.
WIDEST, LOWEST, WIDEST_GAP = 1.7, 0.35, 0.45
FAR = 1e4  # where a neighbour is, if there is none
MOST_PIECES = 16
NEIGHBOURHOOD = 3  # pieces on each side, that a run's spaces are measured against


class Run(NamedTuple):
    """The pieces from `start` up to `stop`."""

    start: int
    stop: int


class Sizes(NamedTuple):
    """Measurements of some runs, with a value for each run. Lengths are in units of the line's height."""

    width: Array
    height: Array
    gap: Array  # the widest inside it
    components: Array  # how many it has pieces of
    cut_left: Array  # whether one of those components goes on in an earlier piece
    cut_right: Array
    space_left: Array  # up to the pieces before it; negative where they overlap
    space_right: Array
    above: Array  # how far the pieces beside it rise above it
    below: Array

    def of(self, chosen: Array) -> "Sizes":
        return Sizes(*(values[chosen] for values in self))

    @property
    def is_cut(self) -> Array:
        is_cut: Array = self.cut_left | self.cut_right
        return is_cut


def find_runs(pieces: Sequence[Piece]) -> tuple[list[Run], Sizes]:
    """The runs of a plausible size. Tables have a row for each first piece and a column for each length."""
    count = len(pieces)
    edges = np.array([(piece.left, piece.right, piece.top, piece.bottom) for piece in pieces]) / HEIGHT
    lefts, rights, tops, bottoms = edges.reshape(count, 4).T
    first, length = np.indices((count, min(MOST_PIECES, count)))
    last = np.minimum(first + length, count - 1)

    left, top = (np.minimum.accumulate(values[last], axis=1) for values in (lefts, tops))
    right, bottom = (np.maximum.accumulate(values[last], axis=1) for values in (rights, bottoms))
    gaps = np.zeros(last.shape)
    gaps[:, 1:] = lefts[last[:, 1:]] - right[:, :-1]

    previous, final = _siblings(pieces)
    is_new = previous[last] < first  # the run has no earlier piece of this one's component
    highest = np.minimum(_before(tops, FAR).min(axis=1)[first], _after(tops, FAR).min(axis=1)[last])
    lowest = np.maximum(_before(bottoms, -FAR).max(axis=1)[first], _after(bottoms, -FAR).max(axis=1)[last])
    sizes = Sizes(
        width=right - left,
        height=bottom - top,
        gap=np.maximum.accumulate(gaps, axis=1),
        components=np.cumsum(is_new, axis=1),
        cut_left=np.logical_or.accumulate(is_new & (previous[last] >= 0), axis=1),
        cut_right=np.maximum.accumulate(final[last], axis=1) > last,
        space_left=left - _before(rights, -FAR).max(axis=1)[first],
        space_right=_after(lefts, FAR).min(axis=1)[last] - right,
        above=top - highest,
        below=lowest - bottom,
    )
    is_narrow = (sizes.width <= WIDEST) | ((sizes.components == 1) & ~sizes.is_cut)
    plausible = (first + length < count) & (sizes.gap <= WIDEST_GAP) & (sizes.height >= LOWEST) & is_narrow
    runs = map(Run, first[plausible].tolist(), (last[plausible] + 1).tolist())
    return list(runs), sizes.of(plausible)


def _before(values: Array, missing: float) -> Array:
    """For each piece, a row with the values of its neighbours on the left."""
    padded = np.concatenate([[missing] * NEIGHBOURHOOD, values])
    return np.column_stack([padded[start : start + len(values)] for start in range(NEIGHBOURHOOD)])


def _after(values: Array, missing: float) -> Array:
    return _before(values[::-1], missing)[::-1]


def _siblings(pieces: Sequence[Piece]) -> tuple[Array, Array]:
    """For each piece, the index of the previous piece of its component, or -1, and that of the final one."""
    latest: dict[int, int] = {}
    previous = []
    for index, piece in enumerate(pieces):
        previous.append(latest.get(piece.component, -1))
        latest[piece.component] = index
    return np.array(previous, np.intp), np.array([latest[piece.component] for piece in pieces], np.intp)
