"""The runs that are listed again at the next launch. Each is an ordinary model file."""

import os
import time
from contextlib import suppress
from pathlib import Path

from digitpad.common.errors import InputError
from digitpad.common.progress import Progress
from digitpad.storage import models, user_files
from digitpad.training.run import Run, Summary

DAYS_REMOVED = 30  # after this long, a removed run's file is deleted


def folder() -> Path:
    return user_files.data_folder("runs")


def new_path() -> Path:
    return folder() / user_files.new_name(".npz")


def summaries(progress: Progress) -> tuple[dict[Path, Summary], list[InputError]]:
    """Oldest first, and an error for each file that cannot be read."""
    found, errors = {}, []
    for name in user_files.names_in(folder(), ".npz"):
        progress(0)
        try:
            found[folder() / name] = models.load_summary(folder() / name)
        except InputError as error:
            errors.append(error)
    return found, errors


def load(path: Path) -> Run:
    """Another window may have removed it since it was listed."""
    return models.load(_removed(path) if not path.exists() and _removed(path).exists() else path)


def keep(run: Run, path: Path) -> None:
    user_files.make_folder(path.parent)
    models.write(run, path)


def remove(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            os.utime(path)  # the time of its removal
        user_files.move(path, _removed(path))


def restore(paths: list[Path]) -> None:
    for path in paths:
        if not path.exists():  # or another window has written it since
            user_files.move(_removed(path), path)


def delete_long_removed() -> None:
    for path in (folder() / user_files.REMOVED).glob("*.npz"):
        with suppress(OSError):  # another window may be at the same work
            if time.time() - path.stat().st_mtime > DAYS_REMOVED * 24 * 3600:
                path.unlink()


def _removed(path: Path) -> Path:
    return path.parent / user_files.REMOVED / path.name
