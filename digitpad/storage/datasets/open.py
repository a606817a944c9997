"""Open a dataset: find its parts, and give each file to the reader of its format."""

import os
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from digitpad.common.errors import InputError
from digitpad.common.progress import Progress, ignore_progress
from digitpad.common.wording import listed
from digitpad.model.classes import check_names, in_order
from digitpad.model.examples import Examples
from digitpad.storage import bundled, models, sniffing
from digitpad.storage.datasets import idx, limits, npz, paired, picture_folder, table
from digitpad.storage.datasets.reading import ONLY_TWO_PARTS, NoLabels, Parts, Reading, choose_parts, role_of
from digitpad.storage.datasets.standardise import standardise
from digitpad.storage.files import PathLike, blaming, visible
from digitpad.training.data import Dataset
from digitpad.training.run import BUNDLED_NAME

_SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".npz", ".parquet")
_SHARD = re.compile(r"[-_]\d+-of-\d+.*")  # as in train-00000-of-00004.parquet
MOST_WRAPPERS = 8  # folders around a dataset


def open_dataset(path: PathLike | None = None, progress: Progress = ignore_progress) -> Dataset:
    """Read labelled images from a file or a folder; with no path, the bundled MNIST."""
    if path is None:
        return mnist(progress)
    reading = Reading(progress)
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would swap a link's name for its target's)
    with blaming(path):
        return standardise(_read(Path(path), reading), whole.name, str(whole), reading)


def mnist(progress: Progress = ignore_progress) -> Dataset:
    return Dataset(BUNDLED_NAME, *paired.read(bundled.RESOURCES / "mnist", Reading(progress)))


def dataset_of(images: ArrayLike, labels: ArrayLike) -> Dataset:
    """Labelled images from arrays."""
    reading = Reading()
    with blaming("the arrays"):
        try:
            arrays = np.asarray(images).view(), np.asarray(labels)
        except ValueError:
            raise InputError("they must be (images, labels), with every image the same size.") from None
        arrays[0].flags.writeable = False  # the caller's images must not change
        examples = npz.from_arrays(*arrays, reading)
        return standardise((examples, None), "the arrays", "", reading)


def _read(path: Path, reading: Reading, depth: int = 0) -> Parts:
    with blaming(path):
        if path.is_dir():
            return _read_folder(path, reading, depth)
        reading.files.append(path)
        return _reader_of(path)(path, reading)


def _reader_of(path: Path) -> Callable[[Path, Reading], Parts]:
    """By content, since names mislead."""
    head = sniffing.head(path)
    if paired.is_paired(path) or head.startswith(idx.MAGIC) or "ubyte" in path.name:
        return paired.read
    sniffing.refuse_other_formats(head)
    if head.startswith(sniffing.PARQUET):
        from digitpad.storage.datasets import parquet  # its library is slow to import

        return parquet.read
    return npz.read if head.startswith(sniffing.ZIP) else table.read


def _read_folder(folder: Path, reading: Reading, depth: int) -> Parts:
    if depth > MOST_WRAPPERS:
        raise InputError(f"it is inside more than {MOST_WRAPPERS} folders.")
    entries = visible(folder)
    folders = [entry for entry in entries if entry.is_dir()]
    pairs = [entry for entry in entries if paired.is_paired(entry)]  # files of images, or of labels
    files = [entry for entry in entries if _is_data_file(entry) and entry not in pairs]  # with both
    arrays = [entry for entry in entries if entry.suffix.lower() == ".npy" and entry not in pairs]
    with_pictures = [inner for inner in folders if picture_folder.has_pictures(inner)]
    wrappers = [inner for inner in folders if _holds_a_dataset(inner)]
    flat = [inner for inner in with_pictures if inner not in wrappers]  # each is one class
    nearby = [*dict.fromkeys(wrappers + with_pictures), *files, *arrays]  # each gets a note unless it is used
    test_only = wrappers and all(role_of(inner.name) in ("test", "validation") for inner in wrappers)

    def leave_out_all_but(used: list[Path]) -> None:
        for other in nearby:
            if other not in used:
                reading.left_out(other, "the dataset beside it is used")

    # The first layout that fits is taken. Each has an example.
    # train-images.gz and train-labels.gz, here or further down
    if pairs or (not with_pictures and not files and not arrays and paired.find(folder)):
        leave_out_all_but([] if pairs else nearby)
        return paired.read(folder, reading)
    if test_only and len(flat) > 1 and not files:  # cat/, dog/ and test/cat/
        train, _ = picture_folder.read(folder, reading, skip=wrappers)
        return train, _read_parts(wrappers, wrappers, reading, depth)[0]
    if any(role_of(inner.name) for inner in wrappers):  # train/cat/ and test/cat/
        return _read_parts(wrappers + (files if test_only else []), nearby, reading, depth)
    if len(wrappers) == 1 and len(visible(wrappers[0])) >= len(with_pictures):  # pets/cat/ and pets/dog/
        return _read_parts(wrappers, nearby, reading, depth)
    if not flat and _have_the_same_classes(wrappers):  # monday/cat/ and tuesday/cat/
        raise _several(wrappers)
    if len(with_pictures) > 1 or (with_pictures and not files):  # cat/ and dog/
        leave_out_all_but(with_pictures)
        return picture_folder.read(folder, reading)
    if len(arrays) > 1 or (arrays and not files):  # cat.npy and dog.npy
        leave_out_all_but(arrays)
        return npz.read_classes(arrays, reading)
    if files:  # train.csv and test.csv
        return _read_parts(files, nearby, reading, depth)
    if wrappers:
        raise _several(wrappers)
    raise InputError(
        "it holds no dataset: no IDX, numpy, CSV or Parquet files, and no subfolders of pictures."
    )


def _read_parts(sources: list[Path], nearby: list[Path], reading: Reading, depth: int) -> Parts:
    """Each source is a file or folder that holds a dataset. Any other of `nearby` gets a note."""
    by_name = {source.name: source for source in sources}
    train, test = ([by_name[name] for name in names] for names in choose_parts(list(by_name))[:2])
    train, test = _one_set(train), _one_set(test)
    results = []
    for index, source in enumerate(train + test):
        try:
            results.append(_read(source, reading.part(index, len(train + test)), depth + 1))
        except InputError as error:
            if source in train or not isinstance(error.__cause__, NoLabels):
                raise
            reading.left_out(source, "it has no labels")
            test = [other for other in test if other != source]
            nearby = [other for other in nearby if other != source]
    for other in nearby:
        if other not in train + test:
            reading.left_out(other, ONLY_TWO_PARTS)
    if len(results) == 1:
        return results[0]
    for source, (_, own_test) in zip(train + test, results, strict=True):
        if own_test:
            reading.left_out(f"the test part inside {source}", "another file or folder is the test part")
    examples = [first for first, _ in results]
    return _joined(examples[: len(train)]), _joined(examples[len(train) :]) if test else None


def _one_set(sources: list[Path]) -> list[Path]:
    """The shards of one file; or, of folders like Kaggle's trainingSet and trainingSample, the largest."""
    if len({_SHARD.sub("", source.name) for source in sources}) < 2:
        return sources
    if all(source.is_dir() for source in sources):
        return [max(sources, key=lambda source: sum(1 for _ in picture_folder.files_in(source)))]
    raise _several(sources)


def _joined(shards: list[Examples]) -> Examples:
    if len(shards) == 1:
        return shards[0]
    limits.check_count(sum(map(len, shards)))
    same = all(shard.classes == shards[0].classes for shard in shards)
    classes = shards[0].classes if same else in_order(name for shard in shards for name in shard.classes)
    check_names(classes)
    labels = np.concatenate([shard.with_classes(classes).labels for shard in shards])
    return Examples(np.concatenate([shard.images for shard in shards]), labels, classes)


def _is_data_file(path: Path) -> bool:
    return path.name.lower().endswith(_SUFFIXES) and path.is_file() and not models.is_model(path)


def _holds_a_dataset(folder: Path, depth: int = 0) -> bool:
    """Whether a folder is a dataset or wraps one, as opposed to being one class's pictures."""
    entries = visible(folder)
    if any(map(sniffing.is_picture_name, entries)) or depth > MOST_WRAPPERS:
        return sum(entry.is_dir() and picture_folder.has_pictures(entry) for entry in entries) > 1
    if any(_is_data_file(entry) or entry.suffix.lower() == ".npy" for entry in entries):
        return True
    folders = [entry for entry in entries if entry.is_dir()]
    if len(folders) == 1 and folders[0].name == folder.name:  # unzipped into a folder of its own name
        return _holds_a_dataset(folders[0], depth + 1)
    return any(picture_folder.has_pictures(inner) or _holds_a_dataset(inner, depth + 1) for inner in folders)


def _have_the_same_classes(folders: list[Path]) -> bool:
    """As two writers' folders have. Digits' folders with a subfolder for each writer do not count."""
    contents = {tuple(inner.name for inner in visible(folder)) for folder in folders}
    are_digits = all(folder.name.isdecimal() for folder in folders)
    return len(folders) > 1 and len(contents) == 1 and not are_digits


def _several(sources: list[Path]) -> InputError:
    return InputError(
        f"it holds several datasets ({listed([source.name for source in sources])}). Choose one."
    )
