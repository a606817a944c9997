"""Work out a table's layout from its first lines: the separator, the header, and which column is which."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from digitpad.basics import PIXELS, SIDE, InputError

Line = tuple[int, str]  # with its number in the file, from 1

MOST_TITLE_LINES = 100
NO_LABELS = 'the table has no labels: it needs a column named "label". (Kaggle\'s test.csv has none.)'
_LABEL_NAMES = ("label", "labels", "digit", "digits", "class", "target", "y", "category", "number")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)


@dataclass(frozen=True)
class Layout:
    separator: str  # a space stands for any run of white space
    width: int
    columns: list[int]  # those that are read: the label's, then the pixels'
    names: list[str]  # empty without a header; the label might then also be the last of `columns`

    def column_name(self, column: int) -> str:
        return f"column {column + 1}" + (f" ({self.names[column]})" if self.names else "")


def cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip('"') for cell in line.split()]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(f"it is not a table that can be read ({error}).") from None


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def find_layout(lines: Iterator[Line]) -> tuple[Layout, Line]:
    """Read past any title and header. Returns the first line of data too."""
    names: list[str] = []
    widest = 0
    for number, line in islice(lines, MOST_TITLE_LINES):
        # The comma comes late, since beside another separator it is a decimal comma.
        separator = next((mark for mark in ";\t|, " if line.count(mark) >= PIXELS // 2), None)
        separator = separator or max(",;\t| ", key=line.count)
        row = cells(line.removeprefix("# "), separator)  # numpy.savetxt marks its header so
        filled = [cell for cell in row if cell]
        numbers = sum(map(is_number, filled))
        widest = max(widest, len(filled))
        if not names and len(filled) > PIXELS // 2 and (numbers < len(filled) / 2 or _counts_up(row)):
            names = row
        elif names or (numbers > 1 and numbers >= 0.9 * len(filled)):
            return _layout(separator, row, names, number), (number, line)
    if names:
        raise InputError("it has a header, but no images.")
    raise InputError(
        f"it is not a table of digits: rows need a label and 784 pixels, and its widest has {widest} cells."
    )


def _counts_up(row: list[str]) -> bool:
    """pandas names columns 0, 1, 2 and so on, past any pixel's value."""
    return ",".join(map(str, range(250, 260))) in ",".join(row)


def _layout(separator: str, row: list[str], names: list[str], number: int) -> Layout:
    if names:
        if len(row) == len(names) + 1 and row[-1]:
            names = ["", *names]  # R gives its column of row names no heading
        return Layout(separator, len(names), _named_columns(names), names)
    filled = [column for column, cell in enumerate(row) if cell]
    used = list(range(filled[0] if len(filled) > PIXELS else 0, filled[-1] + 1))  # without empty margins
    if len(used) == PIXELS and len(row) == PIXELS:
        raise InputError(
            f"line {number} has 784 cells, so the table has no labels, or that row is short of one."
        )
    if len(used) == PIXELS:
        used.append(PIXELS)  # an empty last cell, which reading the row will report
    if len(used) not in (PIXELS + 1, PIXELS + 2):
        raise InputError(f"line {number} has {len(used)} cells, but a label and 28×28 pixels make 785.")
    return Layout(separator, len(row), used[-PIXELS - 1 :], [])  # one more column must be an index


def _named_columns(names: list[str]) -> list[int]:
    plain = [name.lower().lstrip("# ") for name in names]
    named = [column for column, name in enumerate(plain) if name and not name.startswith("unnamed")]
    named = [column for column in named if plain[column] not in ("id", "index", "imageid", "image_id")]
    pixels = _in_pixel_order([column for column in named if re.search(r"\d", plain[column])], plain)
    others = [column for column in named if column not in pixels]
    labels = [plain.index(name) for name in _LABEL_NAMES if name in plain][:1] or others
    if len(pixels) == PIXELS + 1 and not labels:
        return pixels  # all merely numbered: the values must tell which end is the label
    if len(pixels) != PIXELS:
        raise InputError(f"its header names {len(pixels)} numbered pixel columns, but 28×28 images have 784.")
    if not labels:
        raise InputError(NO_LABELS)
    if len(labels) > 1:
        candidates = ", ".join(names[column] for column in labels[:6])
        raise InputError(f'any of its columns {candidates} might be the labels: name the right one "label".')
    return labels + pixels


def _in_pixel_order(columns: list[int], names: list[str]) -> list[int]:
    """By the numbers in their names, if those count the pixels: as text, pixel10 sorts before pixel2."""
    places = {column: tuple(map(int, re.findall(r"\d{1,9}", names[column]))) for column in columns}
    in_order = sorted(places.values())
    for first in 0, 1:
        counting = [(first + index,) for index in range(len(columns))]
        if in_order in (counting, list(product(range(first, first + SIDE), repeat=2))):
            return sorted(columns, key=places.__getitem__)
    return columns
