"""IDX, MNIST's own format: one array in a file, after a header that gives its type and shape."""

import math
import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from digitpad.common.arrays import Array, blocks
from digitpad.common.errors import InputError
from digitpad.common.progress import Progress
from digitpad.storage import sniffing
from digitpad.storage.files import open_unzipped

MAGIC = b"\0\0"
_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read(path: Path, check_shape: Callable[[tuple[int, ...]], None], progress: Progress) -> Array:
    """`check_shape` may refuse the array before any memory is taken for it."""
    with open_unzipped(path, progress) as file:
        start = file.read(4)
        if not start.startswith(MAGIC):
            sniffing.refuse_other_formats(start + file.read(sniffing.HEAD))
            raise InputError("it is not an IDX file.")
        if len(start) < 4 or len(sizes := file.read(4 * start[3])) < 4 * start[3]:
            raise EOFError
        if start[2] not in _TYPES or not sizes:
            raise InputError("its header does not describe an array of numbers.")
        shape, kind = struct.unpack(f">{start[3]}I", sizes), np.dtype(_TYPES[start[2]])
        check_shape(shape)

        content = np.empty(math.prod(shape) * kind.itemsize, np.uint8)
        for block in blocks(len(content), 1 << 20):  # gzip would hold a copy of all that is read at once
            chunk = file.read(block.stop - block.start)
            if len(chunk) < block.stop - block.start:
                held = (block.start + len(chunk)) * shape[0] // len(content)
                raise InputError(
                    f"the file is truncated: it ends after {held:,} of its {shape[0]:,} entries."
                )
            content[block] = np.frombuffer(chunk, np.uint8)
        if file.read(1):
            raise InputError(f"it goes on after the {shape[0]:,} entries that its header claims.")
    return content.view(kind).reshape(shape)
