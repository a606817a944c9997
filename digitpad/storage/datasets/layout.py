"""Work out a table's layout from its first lines: the separator, the header, and which column is which."""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from digitpad.common.errors import InputError
from digitpad.storage.datasets.labels import is_number
from digitpad.storage.datasets.limits import SMALLEST_SIDE, square_side
from digitpad.storage.datasets.reading import NoLabels

Line = tuple[int, str]  # with its number in the file, from 1

MOST_TITLE_LINES = 100
FEWEST_PIXELS = SMALLEST_SIDE**2
LABEL_NAMES = ("label", "labels", "digit", "digits", "class", "target", "y", "category", "number")
INDEX_NAMES = ("id", "index", "imageid", "image_id", "__index_level_0__")


@dataclass(frozen=True)
class Layout:
    """How to cut a line into cells, and which of them to read."""

    separator: str  # a space stands for any run of white space
    width: int
    columns: list[int]  # the label's, then the pixels'
    names: list[str]  # empty without a header

    @property
    def label_is_named(self) -> bool:
        """If not, the label might also be the last of `columns`."""
        return bool(self.names) and not re.search(r"\d", self.names[self.columns[0]])

    def column_name(self, column: int) -> str:
        return f"column {column + 1}" + (f" ({self.names[column]})" if self.names else "")


def cells(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(f"it is not a table that can be read ({error}).") from None


def find_layout(lines: Iterator[Line]) -> tuple[Layout, Line]:
    """Read past any title and header. Returns the first line of data too."""
    names: list[str] = []
    widest = 0
    for number, line in islice(lines, MOST_TITLE_LINES):
        separator = _separator(line)
        row = cells(line.removeprefix("# "), separator)  # numpy.savetxt marks its header so
        filled = [cell for cell in row if cell]
        numbers = sum(map(is_number, filled))
        widest = max(widest, len(filled))
        numbered = sum(bool(re.search(r"\d", cell)) for cell in filled)
        if not names and numbered >= FEWEST_PIXELS and (numbers < len(filled) / 2 or _counts_up(row)):
            names = row
        elif names or (numbers > 1 and numbers >= 0.9 * len(filled)):
            return _layout(separator, row, names, number), (number, line)
    if names:
        raise InputError("it has a header, but no images.")
    raise InputError(
        f"it is not a table of images: a row needs a label and the pixels, and its widest has {widest} cells."
    )


def named_columns(names: list[str]) -> list[int]:
    """The label's column and then the pixels', by a table's headings."""
    plain = [name.lower().lstrip("# ") for name in names]
    named = [column for column, name in enumerate(plain) if name and not name.startswith("unnamed")]
    named = [column for column in named if plain[column] not in INDEX_NAMES]
    pixels = _in_pixel_order([column for column in named if re.search(r"\d", plain[column])], plain)
    others = sorted(set(named) - set(pixels))
    labels = [plain.index(name) for name in LABEL_NAMES if name in plain][:1] or others
    if square_side(len(pixels) - 1) and not labels:
        return pixels  # all merely numbered: the values must tell which end is the label
    if not square_side(len(pixels)):
        raise InputError(
            f"its header names {len(pixels)} numbered pixel columns, which make no square image."
        )
    if not labels:
        raise NoLabels(
            'the table has no labels: it needs a column named "label". (Kaggle\'s test.csv has none.)'
        )
    if len(labels) > 1:
        candidates = ", ".join(names[column] for column in labels[:6])
        raise InputError(f'any of its columns {candidates} might be the labels: name the right one "label".')
    return labels + pixels


def _separator(line: str) -> str:
    most = max(map(line.count, ",;\t|"))
    if most < FEWEST_PIXELS:
        return max(",;\t| ", key=line.count)
    # The comma comes last, since beside another separator it is a decimal comma.
    return next(mark for mark in ";\t|," if line.count(mark) >= most / 2)


def _counts_up(row: list[str]) -> bool:
    """pandas names columns 0, 1, 2 and so on."""
    return ",".join(map(str, range(1, FEWEST_PIXELS))) in ",".join(row)


def _layout(separator: str, row: list[str], names: list[str], number: int) -> Layout:
    if names:
        if len(row) == len(names) + 1 and row[-1]:
            names = ["", *names]  # R gives its column of row names no heading
        return Layout(separator, len(names), named_columns(names), names)
    filled = [column for column, cell in enumerate(row) if cell]
    pixels = math.isqrt(len(row)) ** 2 if square_side(len(row) - 1) else math.isqrt(len(filled)) ** 2
    used = list(range(filled[0] if len(filled) > pixels else 0, filled[-1] + 1))  # without empty margins
    if len(used) == pixels == len(row):
        raise NoLabels(
            f"line {number} has {pixels} cells, so the table has no labels, or that row is short of one."
        )
    if len(used) == pixels:
        used.append(pixels)  # an empty last cell, which reading the row will report
    if len(used) - pixels not in (1, 2) or not square_side(pixels):
        raise InputError(
            f"line {number} has {len(used)} cells, which are not a label and a square image: 28×28 makes 785."
        )
    return Layout(separator, len(row), used[-pixels - 1 :], [])  # one more column must be an index


def _in_pixel_order(columns: list[int], names: list[str]) -> list[int]:
    """By the numbers in their names, if those count the pixels: as text, pixel10 sorts before pixel2."""
    places = {column: tuple(map(int, re.findall(r"\d{1,9}", names[column]))) for column in columns}
    in_order, side = sorted(places.values()), math.isqrt(len(columns))
    for first in 0, 1:
        counting = [(first + index,) for index in range(len(columns))]
        if in_order in (counting, list(product(range(first, first + side), repeat=2))):
            return sorted(columns, key=places.__getitem__)
    return columns
