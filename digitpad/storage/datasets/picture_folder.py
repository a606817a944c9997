"""A folder of pictures, with a subfolder for each class."""

import os
from collections.abc import Container, Iterator
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from digitpad.common.wording import counted
from digitpad.model.classes import DIGITS, check_names, clean_name, in_order
from digitpad.model.examples import Examples
from digitpad.storage.datasets import limits
from digitpad.storage.datasets.reading import Parts, Reading
from digitpad.storage.files import is_hidden, visible
from digitpad.storage.sniffing import is_picture_name


def class_name(folder: Path) -> str:
    """A name such as `÷/×` cannot be a folder's, so `%2F` stands for a slash, and so on."""
    return clean_name(unquote(folder.name))


def files_in(folder: Path) -> Iterator[Path]:
    """The files at any depth, in order. Links to folders are followed, but never twice."""
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        yield from (Path(parent, name) for name in sorted(names) if not is_hidden(name))


def has_pictures(folder: Path) -> bool:
    return any(map(is_picture_name, files_in(folder)))


def read(folder: Path, reading: Reading, skip: Container[Path] = ()) -> Parts:
    from digitpad.storage.datasets import picture_set  # Pillow is slow to import, and only this needs it

    files: list[Path] = []
    names: list[str] = []
    for inner in visible(folder):
        if inner in skip:
            continue
        if inner.is_dir() and has_pictures(inner):
            files += files_in(inner)
            names += [class_name(inner)] * (len(files) - len(names))
            limits.check_count(len(files))
        elif inner.is_dir():
            reading.left_out(inner, "it holds no pictures")
    if loose := sum(map(is_picture_name, visible(folder))):
        reading.left_out(
            f"{counted(loose, 'picture')} in {folder}", "a picture must be in its class's folder"
        )
    if all(name.isdecimal() for name in names) and len(set(map(int, names))) == len(set(names)):
        names = [str(int(name)) for name in names]  # 07 is 7, as it is in a table
    check_names(classes := in_order(names))
    sources = [picture_set.Source(str(file), file) for file in files]
    images, kept = picture_set.read(sources, reading, of_digits=set(classes) <= set(DIGITS))
    return Examples(images, np.array([classes.index(name) for name in names], np.uint8)[kept], classes), None
