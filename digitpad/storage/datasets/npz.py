"""numpy's files: an .npz like Keras's mnist.npz, and a folder of .npy files like Quick, Draw!'s."""

import re
from pathlib import Path

import numpy as np

from digitpad.common.arrays import SIDE, Array
from digitpad.common.errors import InputError
from digitpad.common.wording import listed
from digitpad.model.classes import MOST_CLASSES
from digitpad.model.examples import Examples
from digitpad.storage.archives import Archive, map_array, open_archive
from digitpad.storage.datasets import labels, limits, pixels
from digitpad.storage.datasets.reading import ONLY_TWO_PARTS, Parts, Reading, choose_parts, role_of
from digitpad.storage.files import blaming

LONGEST_LABEL = 8 * MOST_CLASSES  # in bytes: a one-hot row of doubles
# An x or a y counts as a word, or joined to a word for a part: x_train, xtrain, trainX, mnistX, xs.
_JOINED = r"(train(ing)?|test(ing)?|val(id(ation)?)?|dev|all)?(set|data)?"
_LETTER = r"(?<![a-z]){joined}{letter}s?{joined}(?![a-z])|(?-i:(?<=[a-z]){capital}(?![a-z]))"
_IMAGES = re.compile("(?i)image|img|data|input|" + _LETTER.format(joined=_JOINED, letter="x", capital="X"))
_LABELS = re.compile("(?i)label|target|" + _LETTER.format(joined=_JOINED, letter="y", capital="Y"))


def read(path: Path, reading: Reading) -> Parts:
    with open_archive(path, reading.progress) as archive:
        images = [name for name in archive.names if _IMAGES.search(name) and not _LABELS.search(name)]
        if "images" in images and "data" in images:  # scikit-learn keeps both the squares and the flat rows
            images.remove("data")
        train, test, _ = choose_parts(images)
        if len(train) != 1:
            held = (
                listed(archive.names)
                or "no arrays: if it is a zip file or a workbook, unpack it or save as CSV"
            )
            raise InputError(f"a dataset needs the arrays x_train and y_train, but it holds {held}.")
        pairs = [(x, y) for x in train + test[:1] if (y := _labels_of(x, archive))]
        if not pairs or pairs[0][0] != train[0]:
            raise InputError(
                f"it has no labels for {train[0]}: they need an array named like y_train or labels."
            )
        first, *others = (_read_part(archive, x, y, reading) for x, y in pairs)
        if unused := [name for name in archive.names if not any(name in pair for pair in pairs)]:
            reading.left_out(f"the arrays {listed(unused)}", ONLY_TWO_PARTS)
    return first, others[0] if others else None


def read_classes(files: list[Path], reading: Reading) -> Parts:
    """Each .npy file holds the images of one class, and is named after it."""
    arrays = []
    for file in files:
        with blaming(file):
            arrays.append(map_array(file))
            limits.check_shape(arrays[-1].shape)
    counts = [len(array) for array in arrays]
    limits.check_count(sum(counts))
    images = np.empty((sum(counts), SIDE, SIDE), np.uint8)
    for index, (file, part) in enumerate(zip(files, np.split(images, np.cumsum(counts)), strict=False)):
        reading.progress(index / len(files))
        with blaming(file):
            part[:] = pixels.as_images(arrays.pop(0), "it", reading)
    names = [re.sub(r"^full[_-]numpy[_-]bitmap[_-]", "", file.stem) for file in files]
    by_file = labels.labelled(images[: len(files)], names, lambda index: files[index].name, reading)
    return Examples(images, by_file.labels.repeat(counts), by_file.classes), None


def from_arrays(
    images: Array, values: Array, reading: Reading, x: str = "images", y: str = "labels"
) -> Examples:
    """Examples from arrays as people keep them: flat or square, with labels plain or one-hot."""
    limits.check_shape(images.shape)
    limits.check_pairing(len(images), len(values) if values.ndim else 0, y)
    return labels.labelled(
        pixels.as_images(images, x, reading),
        labels.from_array(values, y),
        lambda i: f"in {y}, image {i + 1}",
        reading,
    )


def _labels_of(x: str, archive: Archive) -> str | None:
    found = (name for name in archive.names if _LABELS.search(name) and not name.lower().endswith("names"))
    return next((name for name in sorted(found, key=len) if role_of(name) == role_of(x)), None)


def _read_part(archive: Archive, x: str, y: str, reading: Reading) -> Examples:
    limits.check_shape(shape := archive.shape(x))
    limits.check_pairing(shape[0], (archive.shape(y) or (0,))[0], y)
    values = archive.read(y, shape[0] * LONGEST_LABEL)
    return from_arrays(archive.read(x, 8 * int(np.prod(shape))), values, reading, x, y)
