"""The gate: a softmax regression that says whether a candidate is one digit, and which.

Its classes are the ten digits, "a letter", and three kinds of wrong candidate. It sees the reader's
features, how the reader judged them, and the candidate's size and place. `gate_training.py` fits it.
"""

from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.features.pairs import SINGLES
from digitpad.ink.page.candidates import Sizes
from digitpad.ink.styles import LETTER
from digitpad.model import blockwise
from digitpad.model.softmax import log_softmax
from digitpad.reader.reader import Reader

PART, SEVERAL, STRAY = 11, 12, 13  # some of a digit, more than a digit, and ink that belongs to none
CLASSES = 14

# A measurement becomes a feature for each span between these values, so that its effect need not be linear.
SPACES = (-0.6, -0.3, -0.12, 0, 0.05, 0.15, 0.4)
REACHES = (-0.4, -0.15, 0, 0.15, 0.4, 0.7)
KNOTS = {
    "novelty": (0, 0.1, 0.2, 0.3, 0.45, 0.7, 1.2),
    "lead": (0, 2, 5, 10, 16),  # of the reader's answer over its second choice
    "width": (0, 0.2, 0.35, 0.6, 0.9, 1.2, 1.7),
    "height": (0.3, 0.5, 0.7, 0.9, 1.2, 1.6),
    "proportion": (0.2, 0.5, 0.9, 1.3, 2, 3),  # width ÷ height
    "gap": (0, 0.03, 0.15, 0.45),
    "components": (1, 2, 3, 5),
    "cut_left": (0, 1),
    "cut_right": (0, 1),
    "whole": (0, 1),
    "space_left": SPACES,
    "space_right": SPACES,
    "above": REACHES,
    "below": REACHES,
}


class Judged(NamedTuple):
    """What the gate makes of some candidates."""

    digits: Floats  # (n, 10): the log probability that it is each digit and nothing else
    letter: Floats  # the log probability that it is one
    novelty: Floats  # to the reader

    @property
    def best(self) -> Floats:
        best: Floats = self.digits.max(axis=1)
        return best

    def of(self, chosen: list[int]) -> "Judged":
        return Judged(*(values[chosen] for values in self))


def judge(reader: Reader, gate: Floats, images: Bytes, sizes: Sizes) -> Judged:
    rows, novelty = gate_features(reader, images, sizes)
    log_p = log_softmax(blockwise.scores(gate, rows))
    return Judged(log_p[:, :LETTER], log_p[:, LETTER], novelty)


def gate_features(reader: Reader, images: Bytes, sizes: Sizes) -> tuple[Array, Floats]:
    """The gate's features as bytes, and the novelty that is among them."""
    rows = reader.model.feature_map.rows(images)
    log_p = log_softmax(blockwise.scores(reader.model.theta, rows))
    novelty = reader.distances(rows[:, :SINGLES] / np.float32(255), log_p.argmax(axis=1))
    second, best = np.sort(log_p, axis=1)[:, -2:].T
    measured = sizes._asdict() | {
        "novelty": novelty,
        "lead": best - second,
        "proportion": sizes.width / sizes.height,
        "whole": ~sizes.is_cut & (sizes.components == 1),
    }
    spans = [(measured[name][:, None] - starts) / widths for name, (starts, widths) in _SPANS.items()]
    extras = 127 * np.hstack([np.exp(log_p), *spans]).clip(0, 1)
    return np.hstack([rows, extras.astype(np.int8)]), novelty


_SPANS = {
    name: (np.array(knots[:-1], np.float32), np.diff(np.array(knots, np.float32)))
    for name, knots in KNOTS.items()
}
