"""Score candidates, and choose the best way to cover a line with them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.ink.page.candidates import Run
from digitpad.model import softmax
from digitpad.reader.reader import Reader

GATE = 0.7  # real handwriting differs from the lines that the gate learned on, so it is trusted a little less


class Scored(NamedTuple):
    """What the reader makes of some candidates."""

    features: Floats
    log_p: Floats  # of each digit
    novelty: Floats


def gate_features(reader: Reader, images: Bytes, measurements: Floats) -> tuple[Floats, Scored]:
    features = reader.model.feature_map.values(images)
    log_p = softmax.log_softmax(softmax.scores(reader.model.theta, features))
    novelty = reader.distances(features, log_p.argmax(axis=1))
    best, second = np.sort(log_p, axis=1)[:, :-3:-1].T
    judged = np.column_stack([np.log(novelty + 0.02), 4 * novelty, best, np.minimum(best - second, 12) / 4])
    return np.hstack([features, judged, 3 * measurements], dtype=np.float32), Scored(features, log_p, novelty)


def score_candidates(reader: Reader, images: Bytes, measurements: Floats) -> tuple[Floats, Scored]:
    """For each candidate, log p(it is one digit) + log p(its likeliest digit)."""
    features, scored = gate_features(reader, images, measurements)
    one_digit = softmax.log_softmax(softmax.scores(reader.gate, features))[:, 1]
    return GATE * one_digit + scored.log_p.max(axis=1), scored


def best_path(runs: Sequence[Run], scores: Sequence[float], skip_scores: Sequence[float]) -> list[int]:
    """The indices of the runs whose scores, with those of the pieces that they skip, add up to the most.

    This is dynamic programming: the best path up to a piece extends the best path up to an earlier one.
    """
    ending: list[list[int]] = [[] for _ in range(len(skip_scores) + 1)]
    for index, run in enumerate(runs):
        ending[run.stop].append(index)
    totals, last = [0.0], [-1]
    for stop, skip in enumerate(skip_scores, 1):
        options = [(totals[runs[index].start] + scores[index], index) for index in ending[stop]]
        total, index = max([(totals[-1] + skip, -1), *options])
        totals.append(total)
        last.append(index)
    path, stop = [], len(skip_scores)
    while stop:
        if last[stop] >= 0:
            path.append(last[stop])
        stop = runs[last[stop]].start if last[stop] >= 0 else stop - 1
    return path[::-1]
