"""What is kept for the user between launches: taught digits and preferences."""

import json
import time
import uuid
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import platformdirs

from digitpad.basics import DIGITS, SIDE, Bytes, InputError
from digitpad.storage.files import FileError, blaming, check_version, write_atomically

FORMAT = 1
LARGEST_FILE = 1 << 20


class Example(NamedTuple):
    """A taught digit. Each is a file of its own, so that two windows cannot overwrite each other's."""

    name: str  # names sort by age
    image: Bytes
    digit: int

    @classmethod
    def new(cls, image: Bytes, digit: int) -> "Example":
        return cls(f"{time.time_ns():020}-{uuid.uuid4().hex[:8]}.json", image, digit)


def taught_folder() -> Path:
    return platformdirs.user_data_path("digitpad", appauthor=False) / "taught"


def taught_names() -> list[str]:
    with blaming(taught_folder()):
        return sorted(path.name for path in taught_folder().glob("[!.]*.json"))


def read_example(name: str) -> Example:
    path = taught_folder() / name
    stored = _read(path)
    try:
        image = np.array(stored["image"], np.uint8)
        if image.shape == (SIDE, SIDE) and stored["digit"] in range(DIGITS):
            return Example(name, image, int(stored["digit"]))
    except (KeyError, TypeError, ValueError, OverflowError):
        pass
    raise FileError(path, "it is damaged: it needs a digit and a 28×28 image.")


def write_example(example: Example) -> None:
    _write(taught_folder() / example.name, {"digit": example.digit, "image": example.image.tolist()})


def remove_example(example: Example) -> None:
    with blaming(taught_folder() / example.name):
        (taught_folder() / example.name).unlink(missing_ok=True)


def preferences_path() -> Path:
    return platformdirs.user_config_path("digitpad", appauthor=False) / "settings.json"


def read_preferences() -> dict[str, Any]:
    with blaming(preferences_path()):
        return _read(preferences_path()) if preferences_path().exists() else {}


def update_preferences(**changes: Any) -> None:
    """Change some preferences and keep the rest, which another window may have written."""
    path = preferences_path()
    try:
        stored = read_preferences()
    except InputError:
        stored = {}
        with blaming(path):
            path.rename(path.with_stem(f"settings-unreadable-{uuid.uuid4().hex[:8]}"))
    _write(path, stored | changes)


def _read(path: Path) -> dict[str, Any]:
    with blaming(path), path.open("rb") as file:
        try:
            stored: dict[str, Any] = json.loads(file.read(LARGEST_FILE))
            version = int(stored["format_version"])
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
            raise InputError("it is damaged.") from None
        check_version(version, FORMAT)
    return stored


def _write(path: Path, content: dict[str, Any]) -> None:
    with blaming(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(content | {"format_version": FORMAT}).encode())
