"""From what was found on the lines to the page's marks: digits with their doubt, signs, spaces and `?`."""

from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from digitpad.common.arrays import Floats, blocks
from digitpad.features.pairs import SINGLES
from digitpad.ink.page.signs import SIGNS
from digitpad.model.softmax import softmax
from digitpad.reader.choosing import Choice
from digitpad.reader.lines import Found
from digitpad.reader.reader import NOVELTY_LIMIT
from digitpad.reader.transcript import UNREAD, Box, Mark

# One hand writes a digit the same way each time, so digits that look alike vote on each other.
LIKENESS = 0.8  # the squared distance between stroke directions at which a vote counts for 1/e
VOTE = 6.0  # the score that a digit gets from a full vote

SURE_PROBABILITY = 0.9
SURE_SCORE = -2.0  # a digit whose place in the line scored less is doubted
NO_DIGIT, NO_DIGIT_ALONE = 0.62, 0.8  # the novelty of a mark in a word, and of one by itself
DOUBTED_WORD, HEADING = 0.25, 0.45  # all of a number, or of a line, is doubted if this share of it is novel
WORD = 0.4  # a number in which this share of the marks are no digits is a word

# In units of the line's height.
SPACE = 0.62
NARROWEST = 0.4  # a 1 takes up this much room, however thin it is
LEAST_SPACE, WIDER = 0.3, 3.0  # a smaller gap is a space if it is this many times the usual gap


def as_marks(found: list[Found]) -> list[Mark]:
    digits = [each for each in found if each.digit]
    voted = _voted([each.digit for each in found if each.digit])
    probabilities = dict(zip(digits, voted, strict=True))
    marks: list[Mark] = []
    lines = ([*line] for _, line in groupby([each for each in found if each.text], lambda each: each.line))
    for number, line in enumerate(lines):
        is_heading = _share_beyond(line, NOVELTY_LIMIT) >= HEADING
        for word in _words(line):
            limit = NO_DIGIT_ALONE if len(word) == 1 else NOVELTY_LIMIT if is_heading else NO_DIGIT
            if _share_beyond(word, limit) > WORD:
                marks.append(Mark(UNREAD, _around([each.box for each in word]), number, True))
                continue
            in_doubt = is_heading or _share_beyond(word, NOVELTY_LIMIT) >= DOUBTED_WORD
            for place, each in enumerate(word):
                mark = Mark(each.text, each.box, number, place == 0)
                if digit := each.digit:
                    p = probabilities[each]
                    doubt = (
                        digit.novelty > NOVELTY_LIMIT
                        or digit.score < SURE_SCORE
                        or p.max() < SURE_PROBABILITY
                        or in_doubt
                    )
                    mark = replace(
                        mark, text=str(p.argmax()), image=digit.image, probabilities=p, doubt=bool(doubt)
                    )
                marks.append(mark)
    return marks


def _voted(digits: list[Choice]) -> Floats:
    if not digits:
        return np.empty((0, 10), np.float32)
    log_p, directions = (
        np.array([each.log_p for each in digits]),
        np.array([each.features for each in digits])[:, :SINGLES],
    )
    lengths, p, votes = np.square(directions).sum(axis=1), np.exp(log_p), np.zeros_like(log_p)
    for block in blocks(len(digits), 500):
        distances = lengths[block, None] + lengths - 2 * directions[block] @ directions.T
        weights = np.exp(-np.square(distances / LIKENESS))
        weights[np.arange(len(weights)), np.arange(block.start, block.stop)] = 0
        votes[block] = weights @ p / np.maximum(weights.sum(axis=1, keepdims=True), 1)
    return softmax(log_p + VOTE * votes)


def _words(line: list[Found]) -> list[list[Found]]:
    def padding(each: Found) -> float:
        return max(0, NARROWEST - (each.right - each.left)) / 2

    gaps = [second.left - first.right - padding(first) - padding(second) for first, second in pairwise(line)]
    usual = float(np.quantile(gaps, 0.3)) if len(gaps) > 2 else SPACE
    space = min(SPACE, max(LEAST_SPACE + usual, WIDER * usual))
    words = [line[:1]]
    for gap, (last, each) in zip(gaps, pairwise(line), strict=True):
        follows_sign = last.text in ".-" and gap < SPACE + LEAST_SPACE
        if gap > (SPACE if each.text in ".," else space) and not follows_sign:
            words.append([])
        words[-1].append(each)
    return [word for word in words if any(each.text not in SIGNS for each in word)]


def _share_beyond(marks: list[Found], novelty: float) -> float:
    """The share of the marks, signs apart, that are more novel than this."""
    large = [each for each in marks if each.text not in SIGNS]
    return sum(not each.digit or each.digit.novelty > novelty for each in large) / max(len(large), 1)


def _around(boxes: list[Box]) -> Box:
    corners = np.array(boxes)
    (left, top), (right, bottom) = corners[:, :2].min(axis=0), (corners[:, :2] + corners[:, 2:]).max(axis=0)
    return int(left), int(top), int(right - left), int(bottom - top)
