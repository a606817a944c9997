"""One way to see a page's ink, what was found in it, and how it compares with another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitpad.common.arrays import Bytes
from digitpad.ink.page.components import Components
from digitpad.ink.page.signs import SIGNS
from digitpad.reader.lines import Found
from digitpad.reader.reader import NOVELTY_LIMIT

# A mark's goodness is from 0 to 1, and a reading's quality is the mean over its ink.
SOFTENING = 2.5  # the gate's score is divided by this
NOVELTIES = (0.75 * NOVELTY_LIMIT, 1.4 * NOVELTY_LIMIT)  # between these, a digit's goodness falls to 0
WIDTHS = (1.3, 2.0)  # and between these, in heights of its line: it may stand on a ruled line
ONE = 0.6  # the most that a 1 counts for: any stray line looks like one
LETTER = 0.6  # what a letter counts for: a digit on its side often looks like one
TOO_HIGH = 4  # times the usual digit; such a mark, perhaps a table's grid, counts for nothing

GOOD = 0.85  # a reading of this quality is taken as it is
FAIR = 0.5  # ink that reads worse than this counts against a reading
BETTER = 0.04  # another reading must gain this share of the ink, to replace the first
MOST_KEPT = 0.8  # a reading that joins marks must keep this share of their ink

TURNED = 0.7  # the least quality of a page that is turned
FEWEST_TO_TURN = 3  # marks; one letter on its side may well look like a digit
LUCKY_MARKS = 1.2  # turning must gain this many marks' ink more: a few may read well by chance


@dataclass(frozen=True, eq=False)
class Reading:
    """Some ink, perhaps turned, and what was found in it."""

    ink: Bytes
    patches: Components  # of the ink, once it is turned
    found: list[Found]  # on a large page, on a sample of the lines
    turns: int = 0

    @cached_property
    def digits(self) -> list[Found]:
        return [each for each in self.found if each.digit]

    @cached_property
    def length(self) -> float:
        return sum(each.length for each in self.found)

    @property
    def has_lines(self) -> bool:
        return len({each.line for each in self.digits}) > 1

    def quality(self, one: float = 1) -> float:
        """The share of the ink that lies in good marks. A 1 counts for `one` at most."""
        too_high = TOO_HIGH * np.median([each.box[3] for each in self.digits] or [0])
        good = (
            each.length * min(_goodness(each), one if each.text == "1" else 1)
            for each in self.found
            if each.box[3] <= too_high
        )
        return sum(good) / max(self.length, 1)

    @cached_property
    def is_good(self) -> bool:
        """Where half of several marks are 1s, those may well be pieces of something else."""
        ones = sum(each.text == "1" for each in self.digits)
        return self.quality(ONE if 1 < len(self.digits) <= 2 * ones else 1) >= GOOD

    @cached_property
    def merit(self) -> float:
        """Unlike the quality, it does not rise when good ink is left out."""
        return (self.quality(ONE) - FAIR) * self.length

    def beats(self, other: "Reading") -> bool:
        # Two marks one above the other are more often a broken digit than two lines.
        joins = len(self.digits) == 1 and other.has_lines and self.length > MOST_KEPT * other.length
        gains = self.merit - other.merit > BETTER * min(self.length, other.length)
        return (joins and self.is_good) or (
            gains and self.quality(ONE) > FAIR and self.quality() > other.quality() - BETTER
        )

    def beats_upright(self, upright: "Reading") -> bool:
        if len(self.digits) < FEWEST_TO_TURN or self.quality(ONE) < TURNED:
            return False
        return self.merit - upright.merit > (BETTER + LUCKY_MARKS / len(self.digits)) * self.length


def _goodness(found: Found) -> float:
    if not (digit := found.digit):
        return float(found.text in SIGNS)
    as_digit = np.exp(digit.score / SOFTENING) * np.interp(digit.novelty, NOVELTIES, (1, 0))
    as_digit *= np.interp(found.right - found.left, WIDTHS, (1, 0))
    return max(float(as_digit), LETTER * digit.letter)
