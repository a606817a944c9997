"""A folder of pictures, with a subfolder for each digit."""

from pathlib import Path

import numpy as np

from digitpad.basics import DIGITS, Bytes, InputError, Progress, part_of
from digitpad.learn.data import Digits
from digitpad.learn.parallel import blocks, in_parallel
from digitpad.storage.datasets import checks
from digitpad.storage.datasets.sniffing import visible
from digitpad.storage.files import FileError, blaming

_DIGIT_NAMES = [str(digit) for digit in range(DIGITS)]
_PART_NAMES = ["train", "training", "test", "testing", "val", "valid", "validation"]  # by preference


def find(folder: Path) -> list[Path]:
    """The folders that hold the digits' subfolders: this one, or its train and test."""
    inner = [path for name in _PART_NAMES for path in visible(folder) if path.name.lower() == name]
    holders = [path for path in [folder, *inner] if any((path / name).is_dir() for name in _DIGIT_NAMES)]
    return [folder] if folder in holders else holders


def read(folder: Path, progress: Progress, notes: list[str]) -> checks.Parts:
    """Pictures that cannot be read are left out, each with a line in `notes`."""
    holders = find(folder)
    used = 2 if holders[0].name.lower().startswith("train") else 1
    notes += [f"Left out {path}: only a training part and a test part are used." for path in holders[used:]]
    holders = holders[:used]
    parts = [
        _read_part(path, part_of(progress, index, len(holders)), notes) for index, path in enumerate(holders)
    ]
    return parts[0], parts[1] if len(parts) > 1 else None


def _read_part(folder: Path, progress: Progress, notes: list[str]) -> Digits:
    files: list[tuple[Path, int]] = []
    for inner in visible(folder):
        if inner.is_dir() and inner.name in _DIGIT_NAMES:
            files += [(path, int(inner.name)) for path in visible(inner, "**/*") if path.is_file()]
        elif inner.is_dir() and inner.name.isdigit():
            raise FileError(inner, f"its name is the label {inner.name}; labels must be 0-9.")
        elif inner.is_dir():
            notes.append(f"Left out {inner}: its name is not a digit.")
    with blaming(folder):
        checks.check_count(len(files))

    images, labels = [], []
    for block in blocks(len(files), 16):
        progress(block.start / len(files))
        for (_, label), result in zip(files[block], in_parallel(_attempt, files[block]), strict=True):
            if isinstance(result, InputError):
                notes.append(f"Left out {result}")
            else:
                images.append(result)
                labels.append(label)
    if not images:
        raise FileError(folder, f"none of its pictures can be read. {notes[-1]}")
    return Digits(np.stack(images), np.array(labels, np.uint8))


def _attempt(file: tuple[Path, int]) -> Bytes | InputError:
    from digitpad.storage.pictures import read_picture  # Pillow is slow to import, and only this needs it

    try:
        return read_picture(file[0])
    except InputError as error:
        return error
