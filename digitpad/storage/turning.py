"""Turn a dataset's images the way that MNIST's are: light ink on dark, and not transposed."""

import numpy as np

from digitpad.learn.data import Digits
from digitpad.storage import bundled
from digitpad.storage.datasets.checks import Parts


def like_mnist(parts: Parts, named_emnist: bool, notes: list[str]) -> Parts:
    """Each part is judged by itself, since the two may come from different programs."""
    train, test = (part and _light_on_dark(part, notes) for part in parts)
    assert train
    transposed = _is_transposed(train, if_unclear=named_emnist)
    test = test and _upright(test, _is_transposed(test, if_unclear=transposed), notes)
    train = _upright(train, transposed, notes)
    notes[:] = dict.fromkeys(notes)
    return train, test


def _sample(digits: Digits) -> Digits:
    return digits[:: max(1, len(digits) // 100)]


def _light_on_dark(digits: Digits, notes: list[str]) -> Digits:
    if np.median(_sample(digits).images[:, [0, -1]]) <= 127:
        return digits
    notes.append("The images were dark on light, and have been inverted.")
    return Digits(~digits.images, digits.labels)


def _is_transposed(digits: Digits, if_unclear: bool) -> bool:
    """The reader tells, unless the images are too few or are not digits at all."""
    sample, model = _sample(digits), bundled.reader_run().model
    as_stored, turned = (
        int(np.sum(model.classify(view) == sample.labels)) for view in (sample.images, sample.images.mT)
    )
    return turned > as_stored if abs(turned - as_stored) >= max(4, 0.4 * len(sample)) else if_unclear


def _upright(digits: Digits, transposed: bool, notes: list[str]) -> Digits:
    if transposed:
        notes.append("The images were stored transposed, as EMNIST's are, and have been turned upright.")
    return Digits(np.ascontiguousarray(digits.images.mT if transposed else digits.images), digits.labels)
