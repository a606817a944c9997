"""Whether images are digits, and whether they are stored transposed. The shipped reader is the judge."""

from dataclasses import replace

import numpy as np

from digitpad.common.arrays import evenly_spaced
from digitpad.model.classes import DIGITS
from digitpad.model.examples import Examples
from digitpad.storage import bundled

SAMPLE = 100
CLEARLY_RIGHT, CLEARLY_WRONG = 0.8, 0.5  # shares of the sample that the reader gets right
FEWEST_DIGITS = 4  # different ones: a few classes may look like other digits when transposed, by chance


def are_digits(examples: Examples) -> bool:
    """Whether the classes are digits, and the images are those digits."""
    return set(examples.classes) <= set(DIGITS) and _share_read(_digits_of(examples)) > CLEARLY_WRONG


def is_transposed(examples: Examples, if_unclear: bool) -> bool:
    sample = _digits_of(examples)
    if len(sample.present) < FEWEST_DIGITS:
        return if_unclear
    as_stored, transposed = _share_read(sample), _share_read(replace(sample, images=sample.images.mT))
    if max(as_stored, transposed) >= CLEARLY_RIGHT and min(as_stored, transposed) <= CLEARLY_WRONG:
        return transposed > as_stored
    return if_unclear


def _digits_of(examples: Examples) -> Examples:
    """A sample of the images whose class is named as a digit."""
    indices = np.flatnonzero(np.isin(examples.classes, DIGITS)[examples.labels])
    return examples[indices[evenly_spaced(len(indices), SAMPLE)]].with_classes(DIGITS)


def _share_read(digits: Examples) -> float:
    return float(np.mean(bundled.reader_run().model.classify(digits.images) == digits.labels))
