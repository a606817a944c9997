"""Split the strokes on the canvas into the digits of a number. Whole strokes are the pieces."""

from itertools import combinations

import numpy as np

from digitpad.common.arrays import evenly_spaced
from digitpad.ink.drawing import SMALLEST_MARK, Stroke, frame_strokes
from digitpad.ink.framing import FINE_PEN
from digitpad.ink.page.candidates import Run, Sizes, find_runs
from digitpad.ink.page.cutting import HEIGHT, Piece
from digitpad.reader.best_path import best_path
from digitpad.reader.gate import judge
from digitpad.reader.reader import Reader

Strokes = tuple[Stroke, ...]

MOST_DIGITS, MOST_STROKES = 4, 12
STROKE_WIDTH = 4  # that the strokes are taken to have, on a line of the standard height
COMPARED = 60  # points of each stroke, to see whether it touches another

# Scores are natural logarithms of probabilities. These are added to the gate's.
DIGIT = 0.5  # for each digit
NOVELTY = -6.0  # for each unit of a digit's novelty
LETTER = -2.0  # for taking the whole drawing as a letter
WHILE_WRITING = -3.0  # for each digit while the pen is down, since its stroke may be half drawn
NEVER = -1e6


def split_number(strokes: Strokes, reader: Reader, writing: bool = False) -> list[Strokes]:
    """The strokes of each digit, from left to right. A drawing that is no number comes back whole."""
    if len(strokes) > MOST_STROKES or np.ptp(np.concatenate(strokes)[:, 1]) < SMALLEST_MARK / 2:
        return [strokes]
    order, runs, sizes = stroke_candidates(strokes)
    if not runs:
        return [strokes]
    groups = [tuple(strokes[index] for index in order[start:stop]) for start, stop in runs]
    judged = judge(
        reader, reader.canvas_gate, np.array([frame_strokes(group, FINE_PEN) for group in groups]), sizes
    )
    scores = judged.best + DIGIT + NOVELTY * judged.novelty
    if (whole := Run(0, len(strokes))) in runs:  # it may be one letter, such as an H, rather than 1-1
        index = runs.index(whole)
        scores[index] = max(scores[index], judged.letter[index] + LETTER)
    path = best_path(runs, (scores + WHILE_WRITING * writing).tolist(), [NEVER] * len(strokes))
    covers_all = sum(len(groups[index]) for index in path) == len(strokes)
    return [groups[index] for index in path] if covers_all and len(path) <= MOST_DIGITS else [strokes]


def stroke_candidates(strokes: Strokes) -> tuple[list[int], list[Run], Sizes]:
    """The strokes' indices from left to right, and the runs of them that might be digits."""
    # A number may slope, so that it is higher than any of its digits.
    height = max(0.75 * np.ptp(np.concatenate(strokes)[:, 1]), *(np.ptp(each[:, 1]) for each in strokes))
    scaled = [stroke * (HEIGHT - STROKE_WIDTH) / height for stroke in strokes]
    pieces = []
    for points, component in zip(scaled, _components(scaled), strict=True):
        (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0) + STROKE_WIDTH
        pieces.append(Piece(points[:, 0], points[:, 1], left, right, top, bottom, component))
    order = sorted(range(len(pieces)), key=lambda index: pieces[index].left + pieces[index].right)
    return order, *find_runs([pieces[index] for index in order])


def _components(strokes: list[Stroke]) -> list[int]:
    """A number for each stroke. Strokes that touch have the same one."""
    samples = [stroke[evenly_spaced(len(stroke), COMPARED)] for stroke in strokes]
    numbers = list(range(len(strokes)))
    for one, other in combinations(range(len(strokes)), 2):
        distances = np.linalg.norm(samples[one][:, None] - samples[other], axis=2)
        if distances.min() < STROKE_WIDTH:
            numbers = [numbers[one] if number == numbers[other] else number for number in numbers]
    return numbers
