"""CSV and its relatives: a row for each image, holding a label and 784 pixels."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.basics import DIGITS, PIXELS, Array, InputError, Progress
from digitpad.learn.data import Digits
from digitpad.storage.datasets import checks
from digitpad.storage.datasets.layout import Layout, Line, cells, find_layout, is_number
from digitpad.storage.files import open_unzipped

ROWS_AT_ONCE = 250  # numpy's parser holds Python's global lock, and the window needs its turn
LONGEST_LINE = 100_000  # 785 numbers in full precision take 20,000 characters
MOST_EMPTY_LINES = 1 << 20  # in a row: a whole spreadsheet's worth
_CONTENT = re.compile(r'[^\s,;|"\x1a]')


def read(path: Path, progress: Progress) -> checks.Parts:
    _count_rows_if_many(path, progress)
    with open_unzipped(path, progress) as file:
        encoding = json.detect_encoding(file.peek(4)[:4])  # UTF-8, or Excel's UTF-16
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
            return _read_digits(_lines(text)), None


def _count_rows_if_many(path: Path, progress: Progress) -> None:
    """Counting is far quicker than parsing and takes no memory, so a huge table is refused early."""
    shares, rows = [0.0], -1  # one may be a header
    with open_unzipped(path, shares.append) as file:
        while lines := list(islice(iter(lambda: file.readline(LONGEST_LINE), b""), ROWS_AT_ONCE)):
            progress(0)
            rows += sum(len(line) > 2 * PIXELS and b"0" in line for line in lines)
            _check_count(rows)
            if rows <= shares[-1] * checks.MOST_IMAGES / 2:
                return  # at this rate, it ends well within the limit


def _check_count(rows: int) -> None:
    if rows > checks.MOST_IMAGES:
        raise InputError(f"it has more rows than the limit of {checks.MOST_IMAGES:,} images.")


def _lines(text: io.TextIOWrapper) -> Iterator[Line]:
    last_content = 0
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
        if len(line) == LONGEST_LINE:
            raise InputError(
                f"line {number} is past the limit of {LONGEST_LINE:,} characters: it is no row of pixels."
            )
        if _CONTENT.search(line):
            last_content = number
            yield number, line
        elif number - last_content > MOST_EMPTY_LINES:
            raise InputError(f"it is past the limit of {MOST_EMPTY_LINES:,} empty lines in a row.")


def _read_digits(lines: Iterator[Line]) -> Digits:
    layout, first = find_layout(lines)
    blocks, head = _blocks(chain([first], lines), layout), []
    for values, numbers in blocks:  # a sorted table starts with zeros, which look the same at either end
        head.append((values, numbers))
        if max(_label_like(values)) > 0.3:
            break
    label_last = _label_is_last(np.concatenate([values[:, [0, 1, -2, -1]] for values, _ in head]), layout)
    columns = layout.columns[:-1] if label_last else layout.columns[1:]

    pixels, labels = checks.Pixels(), []
    for values, numbers in chain(head, blocks):
        label, rows = (values[:, -1], values[:, :-1]) if label_last else (values[:, 0], values[:, 1:])
        if bad := checks.first_bad_pixel(rows):
            place = f"line {numbers[bad[0]]}, {layout.column_name(columns[bad[1]])}"
            raise InputError(f"{place} is {rows[bad]:g}; pixels must be 0-255 or 0-1.")
        labels.append(checks.as_labels(label, "line", numbers))
        pixels.add(rows)
    return Digits(pixels.images(), np.concatenate(labels))


def _blocks(lines: Iterator[Line], layout: Layout) -> Iterator[tuple[Array, Array]]:
    """The values of some rows at a time, with their line numbers."""
    kind: Any = np.uint8  # the quickest to parse, for as long as it fits
    count = 0
    while block := list(islice(lines, ROWS_AT_ONCE)):
        _check_count(count := count + len(block))
        values = _parse(block, layout, kind)
        kind = values.dtype
        yield values, np.array([number for number, _ in block])


def _parse(block: list[Line], layout: Layout, kind: Any) -> Array:
    """The layout's columns of each line, as numbers."""
    separator = None if layout.separator == " " else layout.separator
    every_column = layout.columns == list(range(layout.width))  # numpy then checks each row's width itself
    if not every_column:
        for number, line in block:
            if line.count(layout.separator) != layout.width - 1:
                _check_width(number, cells(line, layout.separator), layout)
    lines = [line for _, line in block]
    if kind != np.uint8 and separator != ",":
        lines = [line.replace(",", ".") for line in lines]
    elif kind != np.uint8 and any('"' in line for line in lines):  # quoted, to protect a decimal comma
        lines = [re.sub(r'"(\d*),(\d+(?:[eE]-?\d+)?)"', r"\1.\2", line) for line in lines]
    try:
        used = None if every_column else layout.columns
        values = np.loadtxt(
            lines, kind, delimiter=separator, usecols=used, quotechar='"', comments=None, ndmin=2
        )
        if values.shape == (len(block), PIXELS + 1):
            return values
    except ValueError:
        if kind == np.uint8:
            return _parse(block, layout, np.float32)
    for number, line in block:
        _check_row(number, cells(line, layout.separator), layout)
    raise InputError(
        f"lines {block[0][0]} to {block[-1][0]} cannot be read as numbers: look for a stray quote."
    )


def _check_width(number: int, row: list[str], layout: Layout) -> None:
    if len(row) <= max(layout.columns) or any(row[layout.width :]):
        fault = "short" if len(row) < layout.width else "long"
        raise InputError(
            f"line {number} is too {fault}: it has {len(row)} cells, where the first has {layout.width}."
        )


def _check_row(number: int, row: list[str], layout: Layout) -> None:
    _check_width(number, row, layout)
    for column in layout.columns:
        if not is_number(row[column]):
            fault = f"is not a number: {row[column][:30]!r}" if row[column] else "is empty"
            raise InputError(f"line {number}, {layout.column_name(column)} {fault}.")


def _label_is_last(values: Array, layout: Layout) -> bool:
    """Unless it is named, the label is at the end that varies more: corner pixels are mostly blank."""
    if layout.names and not re.search(r"\d", layout.names[layout.columns[0]]):
        return False
    first, last = _label_like(values)
    if first == last == 0:  # every label is 0, or is bad: then it is the end that is not like its neighbour
        return bool(np.any(values[:, -1] != values[:, -2]) and np.all(values[:, 0] == values[:, 1]))
    return last > first


def _label_like(values: Array) -> list[float]:
    """For the first column and for the last, the share of its values that are from 1 to 9."""
    return [float(np.mean(np.isin(values[:, end], np.arange(1, DIGITS)))) for end in (0, -1)]
