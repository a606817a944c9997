"""Read with errors that name the file, and write without ever leaving half a file."""

import gzip
import io
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from digitpad.common.errors import InputError
from digitpad.common.progress import Progress

PathLike = str | os.PathLike[str]


class FileError(InputError):
    """An `InputError` that already names its file."""

    def __init__(self, path: PathLike, cause: str) -> None:
        super().__init__(f"{path}: {cause}")


@contextmanager
def blaming(path: PathLike) -> Iterator[None]:
    """Turn whatever goes wrong with a file into one plain sentence that starts with its name."""
    try:
        yield
    except FileError:
        raise
    except InputError as error:
        raise FileError(path, str(error)) from error
    except EOFError:
        raise FileError(path, "the file is truncated: it ends too early.") from None
    except (gzip.BadGzipFile, BadZipFile, zlib.error) as error:
        raise FileError(path, f"the archive is damaged or truncated ({error}).") from None
    except OSError as error:
        raise FileError(path, f"{error.strerror or error}.") from None
    except MemoryError:
        raise FileError(path, "there is not enough memory for it.") from None


def is_hidden(name: str) -> bool:
    """Whether it is one of the files or folders that operating systems leave among a user's."""
    return name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini", "__macosx", "icon\r")


def visible(folder: Path, pattern: str = "*") -> list[Path]:
    """What a folder holds, in order."""
    depth = len(folder.parts)
    return sorted(path for path in folder.glob(pattern) if not any(map(is_hidden, path.parts[depth:])))


def check_version(version: int, newest_known: int) -> None:
    if version > newest_known:
        raise InputError(
            f"it is in format version {version}, from a newer digitpad; this one reads up to version "
            f"{newest_known}. Update digitpad to open it."
        )


def open_watched(path: Path, progress: Progress) -> io.BufferedReader:
    """Open a file that reports how far it has been read, whichever library does the reading."""

    class Watched(io.FileIO):
        def readinto(self, buffer: Any) -> int | None:
            progress(self.tell() / size)
            return super().readinto(buffer)

    size = max(path.stat().st_size, 1)
    return io.BufferedReader(Watched(path), 1 << 18)


@contextmanager
def open_unzipped(path: Path, progress: Progress) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """The content of a file that may be gzipped, whatever its name says."""
    with blaming(path), open_watched(path, progress) as file:
        yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file


def write_atomically(path: PathLike, content: bytes) -> None:
    """Whatever happens, the file holds either all of its old content or all of the new."""
    with _beside(path) as (target, temporary):
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)


def check_writable(path: PathLike) -> None:
    """Fail now, rather than after the work whose result goes there."""
    with _beside(path) as (_, temporary):
        temporary.touch()


@contextmanager
def _beside(path: PathLike) -> Iterator[tuple[Path, Path]]:
    """The file that a path leads to, and a name for a temporary one on the same disk."""
    try:
        target = Path(os.path.realpath(path))  # replace what a link points to, not the link
        if target.exists() and not target.is_file():
            raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        if not target.parent.is_dir():
            raise OSError("its folder does not exist")
        temporary = target.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            yield target, temporary
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}.") from None
