"""Keras's mnist.npz: x_train and y_train, and perhaps x_test and y_test."""

from pathlib import Path

import numpy as np

from digitpad.basics import DIGITS, PIXELS, SIDE, Array, Bytes, InputError, Progress
from digitpad.learn.data import Digits
from digitpad.learn.parallel import blocks
from digitpad.storage.archives import Archive, open_archive
from digitpad.storage.datasets import checks

_TRAIN_NAMES = [("x_train", "y_train"), ("x", "y"), ("images", "labels")]
_TEST_NAMES = [("x_test", "y_test")]


def read(path: Path, progress: Progress) -> checks.Parts:
    with open_archive(path, progress) as archive:
        names = {name.lower(): name for name in archive.names}
        found = ([pair for pair in known if set(pair) & set(names)] for known in (_TRAIN_NAMES, _TEST_NAMES))
        parts = [_read_part(archive, *(names.get(name, name) for name in each[0])) for each in found if each]
        if not parts:
            held = (
                ", ".join(archive.names[:8])
                or "no arrays: if it is a zip file or a workbook, unpack it or save as CSV"
            )
            raise InputError(f"a dataset needs the arrays x_train and y_train, but it holds {held}.")
    return parts[0], parts[1] if len(parts) > 1 else None


def _read_part(archive: Archive, x: str, y: str) -> Digits:
    count, *shape = archive.shape(x) or (0,)
    checks.check_count(count)
    checks.check_image_shape(tuple(shape))
    checks.check_pairing(count, (archive.shape(y) or (0,))[0], y)
    labels = archive.read(y, count * DIGITS * 8)
    return from_arrays(archive.read(x, count * PIXELS * 8), labels, x, y)


def from_arrays(images: Array, labels: Array, x: str = "images", y: str = "labels") -> Digits:
    """Digits from arrays as people keep them: flat or square, 0-255 or 0-1, labels plain or one-hot."""
    checks.check_image_shape(images.shape[1:])
    checks.check_count(len(images))
    checks.check_pairing(len(images), len(labels) if labels.ndim else 0, y)
    return Digits(_images(images.reshape(-1, PIXELS), x), _labels(labels.reshape(len(labels), -1), y))


def _images(rows: Array, name: str) -> Bytes:
    if rows.dtype.kind not in "buif":
        raise InputError(f"{name} holds {rows.dtype}, not numbers.")
    if rows.dtype == np.uint8 and rows.max() > 1:
        return rows.reshape(-1, SIDE, SIDE)
    if bad := checks.first_bad_pixel(rows):
        raise InputError(
            f"image {bad[0] + 1} of {name} has the pixel {rows[bad]:g}; pixels must be 0-255 or 0-1."
        )
    pixels = checks.Pixels()
    for block in blocks(len(rows), 2000):
        pixels.add(rows[block])
    return pixels.images()


def _labels(rows: Array, name: str) -> Bytes:
    try:
        rows = rows.astype(np.float64, casting="unsafe" if rows.dtype.kind in "OSU" else "same_kind")
    except (TypeError, ValueError):  # text is tried because scikit-learn's copy of MNIST has labels like "5"
        raise InputError(f"{name} must hold the digits 0-9.") from None
    if rows.shape[1] == DIGITS and (np.sort(rows) == np.eye(DIGITS)[-1]).all():
        rows = rows.argmax(axis=1, keepdims=True)
    if rows.shape[1] != 1:
        raise InputError(f"{name} must hold one digit for each image.")
    return checks.as_labels(rows[:, 0], f"in {name}, image")
