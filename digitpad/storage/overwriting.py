"""Refuse to replace a model, a dataset or a picture with a file of another kind."""

import re
from enum import StrEnum
from pathlib import Path

from digitpad.common.errors import InputError
from digitpad.common.progress import ignore_progress
from digitpad.storage import sniffing
from digitpad.storage.archives import open_archive
from digitpad.storage.datasets import idx, layout, table
from digitpad.storage.datasets.reading import NoLabels
from digitpad.storage.files import FileError, PathLike


class Kind(StrEnum):
    MODEL = "a model"
    DATASET = "a dataset"
    PICTURE = "a picture"
    TEXT = "text"


def check_replaceable(path: PathLike, new_kind: Kind) -> None:
    if Path(path).is_file() and (kind := _kind_of(Path(path))) not in (new_kind, Kind.TEXT):
        raise FileError(
            path, f"it is {kind}, which will not be replaced with {new_kind}. Choose another name."
        )


def _kind_of(path: Path) -> Kind:
    try:
        head = sniffing.head(path)
        if head.startswith(sniffing.ZIP):
            with open_archive(path) as archive:
                return Kind.MODEL if "format_version" in archive.names else Kind.DATASET
        if re.match(sniffing.PICTURE, head):
            return Kind.PICTURE
        if head.startswith((idx.MAGIC, sniffing.PARQUET, sniffing.NPY, b"MATLAB")):
            return Kind.DATASET
        with table.open_lines(path, ignore_progress) as lines:
            layout.find_layout(lines)
        return Kind.DATASET
    except InputError as error:
        # Exported weights are rows of 784 numbers too, but with six decimals and spaces between.
        is_table = isinstance(error.__cause__, NoLabels) and not re.search(rb"^# scores|\d\.\d{6} ", head)
        return Kind.DATASET if is_table else Kind.TEXT
