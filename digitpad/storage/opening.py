"""Open a dataset: choose its reader by content, and turn its digits the way that MNIST's are."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from digitpad.basics import InputError, Progress, ignore_progress, part_of
from digitpad.learn.data import Dataset, Digits
from digitpad.storage import bundled
from digitpad.storage.archives import ZIP_MAGIC
from digitpad.storage.datasets import folder, idx, npz, sniffing, table
from digitpad.storage.datasets.checks import Parts, check_count
from digitpad.storage.files import PathLike, blaming, open_unzipped

_DATA_SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".npz")


def open_dataset(path: PathLike | None = None, progress: Progress = ignore_progress) -> Dataset:
    """Read labelled digits from IDX, .npz, CSV or a folder of pictures; with no path, the bundled MNIST."""
    if path is None:
        return bundled.mnist(progress)
    path, notes = Path(path), list[str]()
    with blaming(path):
        if path.is_dir() and folder.find(path) and not idx.find(path):
            parts = folder.read(path, progress, notes)
        else:
            parts = _read_folder(path, progress) if path.is_dir() else _read_file(path, progress)
            parts = _like_mnist(parts, "emnist" in str(path).lower(), notes)
        check_count(sum(len(part) for part in parts if part))
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would swap a link's name for its target's)
    return Dataset(whole.name, *parts, path=str(whole), notes=tuple(notes))


def dataset_of(images: ArrayLike, labels: ArrayLike) -> Dataset:
    """Labelled digits from arrays."""
    notes: list[str] = []
    with blaming("the arrays"):
        parts = _like_mnist((npz.from_arrays(np.asarray(images), np.asarray(labels)), None), False, notes)
    return Dataset("the arrays", *parts, notes=tuple(notes))


def _read_file(path: Path, progress: Progress) -> Parts:
    with open_unzipped(path, ignore_progress) as file:
        head = file.read(sniffing.HEAD)
        sniffing.refuse_known_impostors(head)
    if head.startswith(ZIP_MAGIC):
        return npz.read(path, progress)
    if head.startswith(idx.MAGIC) or "ubyte" in path.name:
        return idx.read(path, progress)
    return table.read(path, progress)


def _read_folder(path: Path, progress: Progress) -> Parts:
    if idx.find(path):
        return idx.read(path, progress)
    files = [file for file in sniffing.visible(path) if file.name.lower().endswith(_DATA_SUFFIXES)]
    train, test = ([file for file in files if part in file.name.lower()] for part in ("train", "test"))
    if len(files) == 1:
        return _read_file(files[0], progress)
    if len(train) == len(test) == 1 and train != test:
        train_part, _ = _read_file(train[0], part_of(progress, 0, 2))
        test_part, _ = _read_file(test[0], part_of(progress, 1, 2))
        return train_part, test_part
    if files:
        raise InputError(
            f"it holds several datasets ({', '.join(file.name for file in files[:6])}). Choose one."
        )
    raise InputError("it holds no dataset: no IDX, .npz or CSV files, and no subfolders 0 to 9 of pictures.")


def _like_mnist(parts: Parts, named_emnist: bool, notes: list[str]) -> Parts:
    """Make the ink light on dark, and undo the transposing that EMNIST's files have."""
    train, test = parts
    sample = train[:: max(1, len(train) // 100)]
    inverted = np.median(sample.images[:, [0, -1]]) > 127
    if inverted:
        notes.append("The images were dark on light, and have been inverted.")
    images = ~sample.images if inverted else sample.images
    as_stored, turned = (
        np.count_nonzero(bundled.reader_run().model.classify(view) == sample.labels)
        for view in (images, images.mT)
    )
    # The name decides only if the images are too few for the reader to tell, or are not digits at all.
    clear_cut = abs(turned - as_stored) >= max(4, 0.4 * len(sample))
    transposed = turned > as_stored if clear_cut else named_emnist
    if transposed:
        notes.append("The images were stored transposed, as EMNIST's are, and have been turned upright.")

    def turn(digits: Digits) -> Digits:
        images = np.ascontiguousarray(digits.images.mT if transposed else digits.images)
        return Digits(~images if inverted else images, digits.labels)

    return turn(train), turn(test) if test else None
