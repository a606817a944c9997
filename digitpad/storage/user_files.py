"""Where a user's things are kept between launches, and the small JSON files that hold some of them."""

import json
import time
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import platformdirs

from digitpad.common.errors import InputError
from digitpad.storage.files import blaming, check_version, write_atomically

FORMAT = 1
LARGEST_FILE = 1 << 20
REMOVED = ".removed"  # a hidden subfolder, from which things can be brought back


def data_folder(name: str) -> Path:
    return platformdirs.user_data_path("digitpad", appauthor=False) / name


def new_name(suffix: str) -> str:
    """Names sort by age, and two windows never choose the same one."""
    return f"{time.time_ns():020}-{uuid.uuid4().hex[:8]}{suffix}"


def names_in(folder: Path, suffix: str) -> list[str]:
    with blaming(folder):
        return sorted(path.name for path in folder.glob(f"[!.]*{suffix}"))


def make_folder(folder: Path) -> None:
    with blaming(folder):
        folder.mkdir(parents=True, exist_ok=True)


def move(source: Path, target: Path) -> None:
    """It is no error if another window has moved it already."""
    if source.exists():
        make_folder(target.parent)
        with blaming(source):
            source.replace(target)


def move_all(moves: list[tuple[Path, Path]]) -> None:
    """If one fails, those before it are moved back."""
    with ExitStack() as undoing:
        for source, target in moves:
            move(source, target)
            undoing.callback(move, target, source)
        undoing.pop_all()


def read_json(path: Path) -> dict[str, Any]:
    with blaming(path), path.open("rb") as file:
        try:
            stored: dict[str, Any] = json.loads(file.read(LARGEST_FILE))
            version = int(stored["format_version"])
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
            raise InputError("it is damaged.") from None
        check_version(version, FORMAT)
    del stored["format_version"]
    return stored


def write_json(path: Path, content: dict[str, Any]) -> None:
    make_folder(path.parent)
    write_atomically(path, json.dumps(content | {"format_version": FORMAT}).encode())
