"""Refuse to replace a file with one of another kind, unless it is only text."""

import re
from enum import StrEnum
from itertools import islice
from pathlib import Path

from digitpad.common.errors import InputError
from digitpad.common.progress import ignore_progress
from digitpad.storage import sniffing
from digitpad.storage.archives import open_archive
from digitpad.storage.datasets import idx, table
from digitpad.storage.datasets.layout import FEWEST_PIXELS, MOST_TITLE_LINES
from digitpad.storage.files import FileError, PathLike


class Kind(StrEnum):
    MODEL = "a model"
    DATASET = "a dataset"
    PICTURE = "a picture"
    TEXT = "text"
    UNKNOWN = "a file of a kind that digitpad cannot read"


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
        if re.match(sniffing.PICTURE, head) or b"<svg" in head:
            return Kind.PICTURE
        if head.startswith((idx.MAGIC, sniffing.PARQUET, sniffing.NPY)) or re.match(
            sniffing.MATLAB_OR_ARFF, head
        ):
            return Kind.DATASET
        if head.startswith(b"# scores"):
            return Kind.TEXT
        with table.open_lines(path, ignore_progress) as lines:
            rows = [line for _, line in islice(lines, MOST_TITLE_LINES)]
    except InputError:
        return Kind.UNKNOWN
    if any("\0" in row for row in rows):
        return Kind.UNKNOWN
    widest = max((len(re.findall(r"\d+(?:\.\d+)?", row)) for row in rows), default=0)
    return Kind.DATASET if widest >= FEWEST_PIXELS and not _are_old_weights(rows) else Kind.TEXT


def _are_old_weights(rows: list[str]) -> bool:
    """Version 0.1 exported ten rows of signed numbers, with no header."""
    return len(rows) == 10 and all("-0." in row for row in rows)
