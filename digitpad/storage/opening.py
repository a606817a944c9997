"""Open a dataset, choosing its reader by content."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from digitpad.basics import InputError, Progress, ignore_progress, part_of
from digitpad.learn.data import Dataset
from digitpad.storage import bundled, models
from digitpad.storage.archives import ZIP_MAGIC
from digitpad.storage.datasets import folder, idx, layout, npz, sniffing, table
from digitpad.storage.datasets.checks import Parts, check_count
from digitpad.storage.files import PathLike, blaming, open_unzipped
from digitpad.storage.turning import like_mnist

_DATA_SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".npz")


def open_dataset(path: PathLike | None = None, progress: Progress = ignore_progress) -> Dataset:
    """Read labelled digits from IDX, .npz, CSV or a folder of pictures; with no path, the bundled MNIST."""
    if path is None:
        return bundled.mnist(progress)
    path, notes = Path(path), list[str]()
    with blaming(path):
        idx_files = idx.find(path)
        if path.is_dir() and folder.find(path) and len(idx_files) < 2:
            parts = folder.read(path, progress, notes)
        else:
            parts = _read_folder(path, progress, notes) if path.is_dir() else _read_file(path, progress)
            named_emnist = any("emnist" in file.name.lower() for file in [path, *idx_files])
            parts = like_mnist(parts, named_emnist, notes)
        check_count(sum(len(part) for part in parts if part))
    if len(digits := np.flatnonzero(parts[0].counts)) == 1:
        notes.append(f"Every image is labelled {digits[0]}.")
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would swap a link's name for its target's)
    return Dataset(whole.name, *parts, path=str(whole), notes=tuple(notes))


def dataset_of(images: ArrayLike, labels: ArrayLike) -> Dataset:
    """Labelled digits from arrays."""
    notes: list[str] = []
    with blaming("the arrays"):
        try:
            arrays = np.asarray(images), np.asarray(labels)
        except ValueError:
            raise InputError("they must be (images, labels), with every image the same size.") from None
        parts = like_mnist((npz.from_arrays(*arrays), None), False, notes)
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


def _read_folder(path: Path, progress: Progress, notes: list[str]) -> Parts:
    if idx.find(path):
        return idx.read(path, progress)
    files = [file for file in sniffing.visible(path) if file.name.lower().endswith(_DATA_SUFFIXES)]
    files = [file for file in files if not models.is_model(file)]
    train, test = ([file for file in files if part in file.name.lower()] for part in ("train", "test"))
    if len(files) == 1:
        return _read_file(files[0], progress)
    if len(train) == len(test) == 1 and train != test:
        train_part, _ = _read_file(train[0], part_of(progress, 0, 2))
        try:
            return train_part, _read_file(test[0], part_of(progress, 1, 2))[0]
        except InputError as error:
            if not str(error).endswith(layout.NO_LABELS):
                raise
            notes.append(f"Left out {test[0]}: it has no labels.")
            return train_part, None
    if files:
        raise InputError(
            f"it holds several datasets ({', '.join(file.name for file in files[:6])}). Choose one."
        )
    raise InputError("it holds no dataset: no IDX, .npz or CSV files, and no subfolders 0 to 9 of pictures.")
