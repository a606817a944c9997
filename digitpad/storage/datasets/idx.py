"""IDX, MNIST's own format: a file of images and a file of labels for each part."""

import math
import re
import struct
from collections import defaultdict
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from digitpad.basics import SIDE, Bytes, InputError, Progress, part_of
from digitpad.learn.data import Digits
from digitpad.learn.parallel import blocks
from digitpad.storage.datasets import checks, sniffing
from digitpad.storage.files import FileError, blaming, open_unzipped

MAGIC = b"\0\0"
_NAME = re.compile(
    r"(?P<set>.*?)(?P<part>train|t10k|test|)[-_. ]?(?P<kind>images|labels)([-_.](idx\d?|ubyte|bin|gz))*",
    re.IGNORECASE,
)


def is_named(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def find(folder: Path) -> list[Path]:
    """The IDX files in the nearest level that has any: torchvision keeps them in MNIST/raw."""
    for pattern in ("*", "*/*", "*/*/*"):
        if found := [path for path in sniffing.visible(folder, pattern) if is_named(path) and path.is_file()]:
            return found
    return []


def read(path: Path, progress: Progress) -> checks.Parts:
    """Read the set that a folder holds, or that a file belongs to."""
    files = _set_of(path)
    parts = [part for part in ("train", "test") if any(part == key[0] for key in files)]
    digits = []
    for index, part in enumerate(parts):
        images, labels = files.get((part, "images")), files.get((part, "labels"))
        if not images or not labels:
            raise FileError(
                images or labels or path, f"its {'labels' if images else 'images'} file is missing."
            )
        digits.append(_read_pair(images, labels, part_of(progress, index, len(parts))))
    return digits[0], digits[1] if len(digits) > 1 else None


def _set_of(path: Path) -> dict[tuple[str, str], Path]:
    """The files of one set, by part and kind."""
    if path.is_file() and not is_named(path):
        raise FileError(
            path, "name IDX files like train-images-idx3-ubyte and train-labels-idx1-ubyte, to pair them."
        )
    home = path if path.is_dir() else _home(path)
    sets: dict[Path, dict[tuple[str, str], Path]] = defaultdict(dict)
    # Of a file and its gzipped copy the plain one wins, being quicker, unless the user chose the other.
    for file in sorted(find(home), key=lambda file: (file == path, file.suffix != ".gz")):
        if name := _NAME.fullmatch(file.name.lower()):
            part = "test" if name["part"] in ("t10k", "test") else "train"
            sets[_home(file) / f"{name['set']}*"][part, name["kind"]] = file
    chosen = [files for files in sets.values() if path in files.values()]
    chosen = chosen or [files for name, files in sets.items() if "digits" in name.name]  # EMNIST has six sets
    chosen = chosen or list(sets.values())
    if len(chosen) != 1:
        names = ", ".join(str(name.relative_to(home)) for name in sets)
        raise FileError(path, f"it holds several datasets ({names}). Choose a file of one.")
    return chosen[0]


def _home(file: Path) -> Path:
    """Some unzippers put each file in a folder of its own name."""
    return file.parent.parent if is_named(file.parent) and "ubyte" in file.parent.name else file.parent


def _read_pair(images_path: Path, labels_path: Path, progress: Progress) -> Digits:
    with open_unzipped(images_path, progress) as images_file:
        count, *shape = _header(images_file, "images")
        checks.check_image_shape(tuple(shape))
        with open_unzipped(labels_path, lambda _: progress(0)) as labels_file:
            label_count, *extra = _header(labels_file, "labels")
            if extra:
                raise InputError("it is named as labels, but holds more than one number for each image.")
            labels = checks.as_labels(_body(labels_file, (label_count,)))
        with blaming(images_path):
            checks.check_pairing(count, label_count, labels_path.name)
        images = _body(images_file, (count, SIDE, SIDE))
    if images.max() == 1:  # black and white, as 0 and 1
        images *= 255
    return Digits(images, labels)


def _header(file: BufferedIOBase, kind: str) -> tuple[int, ...]:
    start = file.read(4)
    if not start.startswith(MAGIC):
        sniffing.refuse_known_impostors(start + file.read(sniffing.HEAD))
        raise InputError(f"it is not an IDX file of {kind}.")
    if len(start) < 4 or len(sizes := file.read(4 * start[3])) < 4 * start[3]:
        raise EOFError
    if start[2] != 0x08 or not sizes:
        raise InputError(f"its header does not describe {kind} of unsigned bytes.")
    shape: tuple[int, ...] = struct.unpack(f">{start[3]}I", sizes)
    checks.check_count(shape[0])
    return shape


def _body(file: BufferedIOBase, shape: tuple[int, ...]) -> Bytes:
    content = np.empty(math.prod(shape), np.uint8)
    for block in blocks(len(content), 1 << 20):  # gzip would hold a copy of all that is read at once
        chunk = file.read(block.stop - block.start)
        if len(chunk) < block.stop - block.start:
            held = (block.start + len(chunk)) // math.prod(shape[1:])
            raise InputError(f"the file is truncated: it ends after {held:,} of its {shape[0]:,} entries.")
        content[block] = np.frombuffer(chunk, np.uint8)
    if file.read(1):
        raise InputError(f"it goes on after the {shape[0]:,} entries that its header claims.")
    return content.reshape(shape)
