"""numpy's files, read safely: pickles are refused, and an array's size is checked before it is allocated."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from digitpad.common.arrays import Array
from digitpad.common.errors import InputError
from digitpad.common.progress import Progress, ignore_progress
from digitpad.storage.files import PathLike, blaming, open_watched, write_atomically
from digitpad.storage.sniffing import ZIP


class Archive:
    """An open .npz, and the names of its arrays."""

    def __init__(self, zipped: ZipFile) -> None:
        self._zipped = zipped
        self.names = [name.removesuffix(".npy") for name in zipped.namelist() if name.endswith(".npy")]

    def shape(self, name: str) -> tuple[int, ...]:
        return self._header(name)[0]

    def read(self, name: str, most_bytes: int = 64 << 20) -> Array:
        shape, size = self._header(name)
        if size > most_bytes:
            raise InputError(f"{name}, of shape {shape}, inflates past the limit of {most_bytes:,} bytes.")
        if size > self._zipped.getinfo(f"{name}.npy").file_size:
            raise InputError(f"{name} is truncated: it is too short for its shape, {shape}.")
        with self._open(name) as member:
            return npy.read_array(member, allow_pickle=False)

    def _header(self, name: str) -> tuple[tuple[int, ...], int]:
        with self._open(name) as member:
            old = npy.read_magic(member) == (1, 0)
            shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(member)
        if dtype.hasobject:
            raise InputError(f"{name} is a pickle, which could run code and so is never loaded.")
        return shape, math.prod(shape) * dtype.itemsize

    @contextmanager
    def _open(self, name: str) -> Iterator[Any]:
        if name not in self.names:
            raise InputError(f"it has no array named {name}.")
        try:
            with self._zipped.open(f"{name}.npy") as member:
                yield member
        except MemoryError:
            raise
        except Exception as error:  # between them, zipfile and numpy raise a dozen kinds
            raise InputError(f"{name} is damaged ({error}).") from None


@contextmanager
def open_archive(path: Path, progress: Progress = ignore_progress) -> Iterator[Archive]:
    with blaming(path), open_watched(path, progress) as file:
        if not file.peek(2).startswith(ZIP):
            pickled = file.peek(1).startswith(b"\x80")
            raise InputError("it is a pickle, which is never loaded." if pickled else "it is not an .npz.")
        try:
            zipped = ZipFile(file)
        except (NotImplementedError, ValueError) as error:
            raise InputError(f"the archive is damaged ({error}).") from None
        with zipped:
            yield Archive(zipped)


def map_array(path: Path) -> Array:
    """The array in an .npy file. It takes no memory until it is used."""
    try:
        return np.asarray(npy.open_memmap(path, mode="r"))
    except (ValueError, OverflowError, SyntaxError, TokenError) as error:
        raise InputError(f"it is damaged, or is not an .npy array of numbers ({error}).") from None


def write_archive(path: PathLike, **arrays: Any) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    write_atomically(path, content.getvalue())
