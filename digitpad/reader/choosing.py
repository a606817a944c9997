"""Choose which runs of a line's pieces are its digits, and read them."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.ink.page.candidates import Run, Sizes, find_runs
from digitpad.ink.page.cutouts import images_of, thumbnails_of
from digitpad.ink.page.cutting import HEIGHT, Line
from digitpad.model import softmax
from digitpad.reader.best_path import best_path
from digitpad.reader.gate import Judged, judge
from digitpad.reader.reader import Reader

# Scores are natural logarithms of probabilities. These are added to the gate's.
DIGIT = 0.8  # for each digit
NOVELTY = -2.5  # for each unit of its novelty
LETTER = -2.0  # for a letter
WHOLE = 1.5  # for a candidate that is uncut and stands clear of its neighbours
SKIP = -5.0  # for leaving out a stroke as long as the line is high
SIGN = -0.3  # for leaving out what looks like a point, a comma or a minus sign
SWALLOWED = -4.0  # for taking one as part of a digit
CERTAIN = -0.1  # a whole candidate that the gate scores this high is not tried in parts

USUAL_WIDTH, USUAL_OVERLAP = 1.15, 0.1  # the most that a whole candidate has, in heights of the line

GATE_SHARE = 0.65  # a chosen candidate's scores are the mean of the gate's and the reader's, so weighted
# A digit's novelty is the reader's, adjusted by what else is known of it.
CUT_NOVELTY = 1.3  # times, if it was cut out: parts of a letter often look like digits
SURE_NOVELTY = 0.8  # times, if the gate is sure that it is a digit
LETTER_NOVELTY = 0.5  # more, if the gate is sure that it is a letter


class Choice(NamedTuple):
    """A run that is taken as one digit or letter."""

    run: Run
    image: Bytes
    features: Floats
    log_p: Floats  # of each digit
    novelty: float
    score: float  # the gate's, for its likeliest digit
    letter: float  # the probability that it is one


def choose(line: Line, is_sign: Sequence[bool], reader: Reader) -> list[Choice]:
    runs, sizes = find_runs(line.pieces)
    if not runs:
        return []
    worth = _worth_judging(line, runs, sizes, reader)
    runs, sizes = list(compress(runs, worth)), sizes.of(worth)
    judged = judge(reader, reader.page_gate, thumbnails_of(line, runs), sizes)

    starts, stops = np.array(runs).T
    signs_before = np.cumsum([0, *is_sign])
    scores = np.maximum(judged.best + NOVELTY * judged.novelty, judged.letter + LETTER)
    scores += DIGIT + WHOLE * _is_whole(sizes) + SWALLOWED * (signs_before[stops] - signs_before[starts])
    skips = [
        SIGN if sign else SKIP * line.length_of([piece]) / HEIGHT
        for piece, sign in zip(line.pieces, is_sign, strict=True)
    ]
    path = best_path(runs, scores.tolist(), skips)
    chosen = [runs[index] for index in path]
    return _read(line, chosen, judged.of(path), sizes.is_cut[path], reader) if path else []


def _read(line: Line, runs: list[Run], judged: Judged, is_cut: Array, reader: Reader) -> list[Choice]:
    """The gate saw only thumbnails. The reader now sees each chosen run properly framed."""
    images = images_of(line, runs)
    features = reader.model.feature_map.values(images)
    by_reader = softmax.scores(reader.model.theta, features)
    log_p = softmax.log_softmax(GATE_SHARE * judged.digits + (1 - GATE_SHARE) * by_reader)

    p_digit, p_letter = np.exp(judged.digits).sum(axis=1), np.exp(judged.letter)
    novelty = reader.distances(features, log_p.argmax(axis=1))
    novelty *= np.where(is_cut, CUT_NOVELTY, 1) * np.interp(p_digit, [0, 1], [1, SURE_NOVELTY])
    novelty += LETTER_NOVELTY * p_letter
    numbers = novelty.tolist(), judged.best.tolist(), p_letter.tolist()
    return list(map(Choice, runs, images, features, log_p, *numbers))


def _is_whole(sizes: Sizes) -> Array:
    stands_clear = np.minimum(sizes.space_left, sizes.space_right) > -USUAL_OVERLAP
    is_whole: Array = ~sizes.is_cut & (sizes.width < USUAL_WIDTH) & stands_clear
    return is_whole


def _worth_judging(line: Line, runs: list[Run], sizes: Sizes, reader: Reader) -> Array:
    """Most digits stand alone and are plain at once. Candidates that hold only part of one are left out."""
    is_whole = _is_whole(sizes)
    whole = list(compress(runs, is_whole))
    inside_a_digit = np.zeros(len(line.pieces) + 1, bool)  # for each place between two pieces
    if whole and len(runs) > 3 * len(whole):
        judged = judge(reader, reader.page_gate, thumbnails_of(line, whole), sizes.of(is_whole))
        is_certain = (judged.best > CERTAIN) & (sizes.components[is_whole] == 1)  # or it may hold a sign
        for start, stop in compress(whole, is_certain):
            inside_a_digit[start + 1 : stop] = True
    worth: Array = is_whole | ~inside_a_digit[np.array(runs)].any(axis=1)
    return worth
