"""Tell what a file is from its first bytes, since names mislead."""

import re
from pathlib import Path

from digitpad.basics import InputError

HEAD = 512

_IMPOSTORS = {
    rb"\Z": "the file is empty.",
    rb"(?is)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|\?xml|h1|title|!--)": (
        "it is an HTML page, not data: the download probably failed and saved an error page."
    ),
    rb"\x80[\x02-\x05]|\(*(c[\w.]+\n\w+\n[pq][\d\0]|[ld]p\d+\n|[\]}]q\0)": (
        "it is a pickle, which could run code and so is never loaded. If it holds MNIST, as mnist.pkl.gz "
        "does, those digits are bundled: they are used when no data is given."
    ),
    rb"version https://git-lfs": "it is a Git LFS pointer, not the data: run `git lfs pull`.",
    rb"\x93NUMPY": "it is a lone .npy array. Save images and labels as x_train and y_train in an .npz.",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "it is one picture. Put pictures in folders named 0 to 9.",
    rb"\x1f\x8b": "it is gzipped twice. Unzip it once.",
    rb"(?s).{257}ustar|BZh\d|\xfd7zXZ|7z\xbc\xaf|Rar!": "it is an archive, and not gzip. Unpack it first.",
}


def refuse_known_impostors(head: bytes) -> None:
    for pattern, cause in _IMPOSTORS.items():
        if re.match(pattern, head):
            raise InputError(cause)


def visible(folder: Path, pattern: str = "*") -> list[Path]:
    """What a folder holds, in order, without what operating systems leave lying about."""

    def is_litter(name: str) -> bool:
        return name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini", "__macosx", "icon\r")

    depth = len(folder.parts)
    return sorted(path for path in folder.glob(pattern) if not any(map(is_litter, path.parts[depth:])))
