"""Change a folder of `CLASS/picture.png`, one example at a time."""

import hashlib
import re
from itertools import count
from pathlib import Path

import cv2

from digitpad.common.arrays import Bytes
from digitpad.storage import user_files
from digitpad.storage.datasets.picture_folder import class_name
from digitpad.storage.files import blaming, is_hidden, visible, write_atomically

# What some system forbids in a folder's name, or would hide, or would take for an escape.
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*%]|^\.|\.$')
_RESERVED_BY_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


def home() -> Path:
    return user_files.data_folder("datasets")


def free_name(name: str) -> str:
    """The name, with a number if a dataset at home has it already."""
    numbered = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in numbered if not (home() / safe_name(each)).exists())


def safe_name(name: str) -> str:
    """A folder's name for any text, which `class_name` turns back into the text."""
    safe = _UNSAFE.sub(lambda match: _escaped(match[0]), name)
    return _first_escaped(safe) if _RESERVED_BY_WINDOWS.fullmatch(safe) or is_hidden(safe) else safe


def class_folders(folder: Path) -> dict[str, Path]:
    with blaming(folder):
        return {class_name(inner): inner for inner in visible(folder) if inner.is_dir()}


def class_folder(folder: Path, name: str) -> Path:
    """Where a class's pictures are, or would be."""
    existing = class_folders(folder) if folder.exists() else {}
    if name in existing:
        return existing[name]
    # To Windows and macOS, a and A are the same folder. Escaping letters tells them apart.
    taken = {inner.name.casefold() for inner in existing.values()}
    spellings = (_escaped(name[:end]) + safe_name(name[end:]) for end in range(len(name) + 1))
    return folder / next(each for each in spellings if each.casefold() not in taken)


def new_path(folder: Path, name: str) -> Path:
    return class_folder(folder, name) / user_files.new_name(".png")


def write(path: Path, image: Bytes) -> None:
    user_files.make_folder(path.parent)
    write_atomically(path, cv2.imencode(".png", image)[1].tobytes())


def add_once(folder: Path, examples: list[tuple[str, Bytes]]) -> None:
    """A picture is named after its pixels, so that adding it again makes no second copy."""
    folders = class_folders(folder)
    for name, image in examples:
        file_name = f"{hashlib.sha256(image.tobytes()).hexdigest()[:16]}.png"
        folders[name] = folders.get(name) or class_folder(folder, name)
        for other in folders.keys() - {name}:
            user_files.move(folders[other] / file_name, folders[name] / file_name)
        write(folders[name] / file_name, image)


def removed_path(folder: Path, path: Path) -> Path:
    """Where a picture waits after it is removed. Readers of datasets pass over hidden folders."""
    return folder / user_files.REMOVED / path.relative_to(folder)


def _escaped(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())


def _first_escaped(name: str) -> str:
    return _escaped(name[0]) + name[1:]
