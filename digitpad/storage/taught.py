"""The digits that the user has taught the reader.

Each is a file of its own, so that two windows lose none.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from digitpad.common import validation
from digitpad.common.arrays import SIDE, Bytes
from digitpad.storage import user_files
from digitpad.storage.files import blaming

_Row = Annotated[list[Annotated[int, Meta(ge=0, le=255)]], Meta(min_length=SIDE, max_length=SIDE)]


@dataclass
class _Stored:
    digit: Annotated[int, Meta(ge=0, le=9)]
    image: Annotated[list[_Row], Meta(min_length=SIDE, max_length=SIDE)]


class TaughtDigit(NamedTuple):
    name: str  # of its file
    image: Bytes
    digit: int


def folder() -> Path:
    return user_files.data_folder("taught")


def names() -> list[str]:
    return user_files.names_in(folder(), ".json")


def read(name: str) -> TaughtDigit:
    with blaming(folder() / name):
        stored = validation.checked("it", user_files.read_json(folder() / name), _Stored)
    return TaughtDigit(name, np.array(stored.image, np.uint8), stored.digit)


def write(example: TaughtDigit) -> None:
    user_files.write_json(folder() / example.name, {"digit": example.digit, "image": example.image.tolist()})


def delete(name: str) -> None:
    with blaming(folder() / name):
        (folder() / name).unlink(missing_ok=True)


def remove(names: list[str], removal: str) -> None:
    """Put some aside together, so that `restore` can bring them back, even in a later launch."""
    aside = folder() / user_files.REMOVED / removal
    for name in names:
        user_files.move(folder() / name, aside / name)


def last_removed(removal: str = "*") -> list[Path]:
    paths = sorted((folder() / user_files.REMOVED).glob(f"{removal}/*.json"))
    return [path for path in paths if path.parent == paths[-1].parent]


def restore(removal: str = "*") -> None:
    """Undo a removal; by default, the last that has not been undone."""
    for path in last_removed(removal):
        user_files.move(path, folder() / path.name)
