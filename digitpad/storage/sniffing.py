"""Tell what a file is from its first bytes or its name."""

import re
from pathlib import Path

from digitpad.common.errors import InputError
from digitpad.common.progress import ignore_progress
from digitpad.storage.files import open_unzipped

HEAD = 512
ZIP, PARQUET, NPY = b"PK", b"PAR1", b"\x93NUMPY"
PICTURE = rb"(?s)\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0|....ftyp"
MATLAB_OR_ARFF = rb"(?is)MATLAB \d|\s*(%|@relation)"
PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".webp", ".avif"),
    *(".bmp", ".gif", ".tif", ".tiff", ".heic", ".heif"),
)

_OTHER_FORMATS = {
    rb"\Z": "the file is empty.",
    rb"(?is)(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|\?xml|h1|title|!--)": (
        "it is an HTML page, not data: the download probably failed and saved an error page."
    ),
    rb"\x80[\x02-\x05]|\(*(c[\w.]+\n\w+\n[pq][\d\0]|[ld]p\d+\n|[\]}]q\0)": (
        "it is a pickle, which could run code and so is never loaded. If it holds MNIST, as mnist.pkl.gz "
        "does, those digits are bundled: they are used when no data is given."
    ),
    rb"version https://git-lfs": "it is a Git LFS pointer, not the data: run `git lfs pull`.",
    rb"MATLAB \d|# Created by Octave": (
        "it is a MATLAB file. Convert it to CSV in MATLAB or Octave, with csvwrite('data.csv', [y X]), or "
        "read it with scipy.io.loadmat and save it with numpy.savez('data.npz', x=X, y=y)."
    ),
    rb"(?is)(\s*%[^\n]*\n)*\s*(@relation|%[^\n]*\Z)": (
        "it is an ARFF file, from Weka or OpenML. Convert it to CSV: delete the lines down to @data, or read "
        "it with scipy.io.arff.loadarff."
    ),
    rb"\x89HDF": "it is an HDF5 file. Read it with h5py, and save it with numpy.savez('data.npz', x=X, y=y).",
    NPY: "it is a lone .npy array. Open a folder with one for each class, or save x and y in an .npz.",
    PICTURE: "it is one picture. A dataset is a folder with a subfolder of pictures for each class.",
    rb"\x1f\x8b": "it is gzipped twice. Unzip it once.",
    rb"(?s).{257}ustar|BZh\d|\xfd7zXZ|7z\xbc\xaf|Rar!": "it is an archive, and not gzip. Unpack it first.",
}


def head(path: Path) -> bytes:
    with open_unzipped(path, ignore_progress) as file:
        return file.read(HEAD)


def refuse_other_formats(head: bytes) -> None:
    """Say what a file is, if it is a common kind that holds no dataset that we read."""
    for pattern, cause in _OTHER_FORMATS.items():
        if re.match(pattern, head):
            raise InputError(cause)


def is_picture_name(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES
