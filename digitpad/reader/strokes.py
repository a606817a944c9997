"""Split the strokes on the canvas into the digits of a number. Whole strokes are the pieces."""

import numpy as np

from digitpad.ink.drawing import SMALLEST_MARK, Stroke, frame_strokes
from digitpad.ink.page.candidates import find_runs
from digitpad.ink.page.cutting import HEIGHT, Piece
from digitpad.reader.reader import Reader
from digitpad.reader.scoring import best_path, score_candidates

Strokes = tuple[Stroke, ...]

MOST_DIGITS, MOST_STROKES = 4, 12
STROKE_WIDTH = 4  # that the strokes are taken to have, on a line of the standard height
LOWEST = 0.36  # a digit's height, as a share of the whole drawing's
GAP, WIDTH = -20.0, -10.0  # for a gap inside a digit, and for each height by which it is wider than high
DIGIT = 0.5  # the score for each digit
NOVELTY = -4.0  # for each unit of a digit's novelty
OVERLAP = -10.0  # for a digit that lies wholly over or under a neighbour
WHILE_WRITING = -3.0  # more for each digit while the pen is down, since its stroke may be half drawn
NEVER = -1e6


def split_number(strokes: Strokes, reader: Reader, writing: bool = False) -> list[Strokes]:
    """The strokes of each digit, from left to right. A drawing that is no number comes back whole."""
    points = np.concatenate(strokes)
    height = float(np.ptp(points[:, 1]))
    if len(strokes) > MOST_STROKES or height < SMALLEST_MARK / 2:
        return [strokes]
    height = max(0.75 * height, *(float(np.ptp(stroke[:, 1])) for stroke in strokes))  # a number may slope
    ordered = sorted(strokes, key=lambda stroke: float(stroke[:, 0].min() + stroke[:, 0].max()))
    pieces = [
        _piece(stroke * (HEIGHT - STROKE_WIDTH) / height, index) for index, stroke in enumerate(ordered)
    ]
    runs, measurements = find_runs(pieces)
    if not runs:
        return [strokes]
    groups = [tuple(ordered[start:stop]) for start, stop in runs]
    scores, scored = score_candidates(
        reader, np.array([frame_strokes(group) for group in groups]), measurements
    )
    scores = scores + NOVELTY * scored.novelty + DIGIT + WHILE_WRITING * writing
    for index, (start, stop) in enumerate(runs):
        own, others = pieces[start:stop], pieces[:start] + pieces[stop:]
        tall = max(piece.bottom for piece in own) - min(piece.top for piece in own)
        wide = max(piece.right for piece in own) - min(piece.left for piece in own)
        gap = max(
            [0, *(piece.left - max(each.right for each in own[:i]) for i, piece in enumerate(own) if i)]
        )
        scores[index] += NEVER if tall < LOWEST * HEIGHT else OVERLAP * _overlap(own, others) ** 2
        if len(own) > 1:
            scores[index] += GAP * gap / HEIGHT + WIDTH * max(0, wide / tall - 1)
    path = best_path(runs, scores.tolist(), [NEVER] * len(pieces))
    covers_all = sum(len(groups[index]) for index in path) == len(strokes)
    if not covers_all or len(path) > MOST_DIGITS or scores[path].min() < NEVER / 2:
        return [strokes]
    return [groups[index] for index in path]


def _piece(points: Stroke, number: int) -> Piece:
    (left, top), (right, bottom) = points.min(axis=0).tolist(), (points.max(axis=0) + STROKE_WIDTH).tolist()
    return Piece(points[:, 0], points[:, 1], left, right, top, bottom, number)


def _overlap(own: list[Piece], others: list[Piece]) -> float:
    """The largest share of a group's width that it has in common with one other stroke."""
    left, right = min(piece.left for piece in own), max(piece.right for piece in own)
    shared = (min(right, other.right) - max(left, other.left) for other in others)
    return max([0, *shared]) / (right - left)
