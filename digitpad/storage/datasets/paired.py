"""Sets with a file of images and a file of labels for each part: IDX, or one numpy array in each file."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from digitpad.common.arrays import Array
from digitpad.common.errors import InputError
from digitpad.common.progress import Progress
from digitpad.model.classes import MOST_CLASSES
from digitpad.model.examples import Examples
from digitpad.storage.archives import map_array, open_archive
from digitpad.storage.datasets import idx, labels, limits, pixels
from digitpad.storage.datasets.reading import ONLY_TWO_PARTS, Parts, Reading, choose_parts, role_of
from digitpad.storage.files import FileError, blaming, visible

Shape = tuple[int, ...]
Files = dict[tuple[str, str], Path]  # by part and kind

_PART = r"(?P<part>train|t10k|test|validation|valid|val|)"
_NAMES = [
    re.compile(
        rf"(?P<set>.*?){_PART}[-_. ]?(?P<kind>images|imgs|labels)([-_.](idx\d?|ubyte|int|bin|gz|np[yz]))*"
    ),
    re.compile(rf"(?P<set>)(?P<kind>[xy])[-_]?{_PART}\.npy"),
    re.compile(rf"(?P<set>){_PART}[-_](?P<kind>[xy])\.npy"),
]


def is_paired(path: Path) -> bool:
    """Whether its name says so. If the name could mean something else, its partner must exist too."""
    if not (key := _key(path)) or not path.is_file():
        return False
    if not _is_numpy(path) and path.name.lower() not in ("images", "labels"):
        return True
    others = visible(path.parent)
    if len(path.stem) == 1 and any(len(other.stem) == 1 and not _key(other) for other in others):
        return False  # x.npy and y.npy are two classes of an alphabet
    partner = (*key[:2], "labels" if key[2] == "images" else "images")
    return any(_key(other) == partner for other in others)


def find(folder: Path) -> list[Path]:
    """The paired files in the nearest level that has any: torchvision keeps them in MNIST/raw."""
    for pattern in ("*", "*/*", "*/*/*"):
        if found := [path for path in visible(folder, pattern) if is_paired(path)]:
            return found
    return []


def read(path: Path, reading: Reading) -> Parts:
    """Read the set that a folder holds, or that a file belongs to."""
    files = set_of(path, reading)
    train, test, unused = choose_parts(sorted({part for part, _ in files}))
    for part in unused:
        reading.left_out(
            ", ".join(file.name for key, file in files.items() if key[0] == part), ONLY_TWO_PARTS
        )
    parts = train + test
    examples = []
    for index, part in enumerate(parts):
        images, labels = files.get((part, "images")), files.get((part, "labels"))
        if not images or not labels:
            raise FileError(
                images or labels or path, f"its {'labels' if images else 'images'} file is missing."
            )
        examples.append(_read_pair(images, labels, reading.part(index, len(parts))))
    reading.files.extend(files.values())
    return examples[0], examples[1] if len(examples) > 1 else None


def set_of(path: Path, reading: Reading) -> Files:
    if path.is_file() and not _key(path):
        raise FileError(
            path, "name IDX files like train-images-idx3-ubyte and train-labels-idx1-ubyte, to pair them."
        )
    home = path if path.is_dir() else _home(path)
    sets: dict[Path, Files] = defaultdict(dict)
    # Of a file and its gzipped copy the plain one wins, being quicker, unless the user chose the other.
    found = sorted(find(home), key=lambda file: file.suffix != ".gz")
    for file in [*found, path] if path.is_file() else found:
        if key := _key(file):
            sets[_home(file) / f"{key[0]}*"][key[1:]] = file
    names = {name: str(name.relative_to(home)) for name in sets}
    if path.is_file():
        return next(files for files in sets.values() if path in files.values())
    chosen = [name for name in sets if "digits" in name.name] or list(sets)  # EMNIST has six sets
    if len(chosen) != 1:
        raise FileError(
            path, f"it holds several datasets ({', '.join(names.values())}). Choose a file of one."
        )
    for other in sets.keys() - chosen:
        reading.left_out(names[other], "it is another set. Choose one of its files to open it")
    return sets[chosen[0]]


def _key(path: Path) -> tuple[str, str, str] | None:
    """The set, part and kind that a file's name gives."""
    for pattern in _NAMES:
        if name := pattern.fullmatch(path.name.lower()):
            part = role_of(name["part"]) or "unnamed"
            return name["set"], part, "labels" if name["kind"] in ("labels", "y") else "images"
    return None


def _home(file: Path) -> Path:
    """Some unzippers put each file in a folder of its own name."""
    return file.parent.parent if _key(file.parent) and "ubyte" in file.parent.name else file.parent


def _is_numpy(path: Path) -> bool:
    return path.suffix.lower() in (".npy", ".npz")


def _read_pair(images_path: Path, labels_path: Path, reading: Reading) -> Examples:
    def check_labels(shape: Shape) -> None:
        limits.check_count(shape[0] if shape else 0)
        if math.prod(shape[1:]) > MOST_CLASSES:
            raise InputError("it is named as labels, but holds many numbers for each image.")

    def check_images(shape: Shape) -> None:
        limits.check_shape(shape)
        limits.check_pairing(shape[0], len(values), labels_path.name)

    with blaming(labels_path):
        values = _read_array(labels_path, check_labels, lambda _: reading.progress(0))
        # QMNIST's labels have more columns, about the writer.
        values = labels.from_array(
            values if _is_numpy(labels_path) else values.reshape(len(values), -1)[:, 0], "it"
        )
    with blaming(images_path):
        images = pixels.as_images(_read_array(images_path, check_images, reading.progress), "it", reading)
    with blaming(labels_path):
        return labels.labelled(images, values, lambda index: f"image {index + 1}", reading)


def _read_array(path: Path, check_shape: Callable[[Shape], None], progress: Progress) -> Array:
    if not _is_numpy(path):
        return idx.read(path, check_shape, progress)
    if path.suffix.lower() == ".npy":
        check_shape((mapped := map_array(path)).shape)
        return mapped.copy()  # so that the file is free to change
    with open_archive(path, progress) as archive:
        if len(archive.names) != 1:
            raise InputError(f"it must hold one array, not {len(archive.names)}.")
        check_shape(shape := archive.shape(archive.names[0]))
        return archive.read(archive.names[0], 8 * MOST_CLASSES + 64 * math.prod(shape))
