"""CSV and its relatives: a row for each image, holding a label and the pixels."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.common.arrays import Array
from digitpad.common.errors import InputError
from digitpad.common.progress import Progress
from digitpad.model.examples import Examples
from digitpad.storage.datasets import limits
from digitpad.storage.datasets.labels import is_number, labelled
from digitpad.storage.datasets.layout import FEWEST_PIXELS, Layout, Line, cells, find_layout
from digitpad.storage.datasets.pixels import Pixels
from digitpad.storage.datasets.reading import Parts, Reading
from digitpad.storage.files import open_unzipped

ROWS_AT_ONCE = 250  # numpy's parser holds Python's global lock, which the window also needs
ROWS_TO_FIND_LABEL = 100
LONGEST_LINE = 100_000  # 785 numbers in full precision take 20,000 characters
MOST_EMPTY_LINES = 1 << 20  # in a row: a whole spreadsheet's worth
_CONTENT = re.compile(r'[^\s,;|"\x1a]')


def read(path: Path, reading: Reading) -> Parts:
    _count_rows_if_many(path, reading.progress)
    with open_lines(path, reading.progress) as lines:
        return _read_examples(lines, reading), None


@contextmanager
def open_lines(path: Path, progress: Progress) -> Iterator[Iterator[Line]]:
    with open_unzipped(path, progress) as file:
        encoding = json.detect_encoding(file.peek(4)[:4])  # UTF-8, or Excel's UTF-16
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
            yield _lines(text)


def _count_rows_if_many(path: Path, progress: Progress) -> None:
    """Counting is far quicker than parsing and takes no memory, so a huge table is refused early."""
    shares, rows = [0.0], -1  # one may be a header
    with open_unzipped(path, shares.append) as file:
        while lines := list(islice(iter(lambda: file.readline(LONGEST_LINE), b""), ROWS_AT_ONCE)):
            progress(0)
            rows += sum(len(line) > 2 * FEWEST_PIXELS and b"0" in line for line in lines)
            _check_count(rows)
            if rows <= shares[-1] * limits.MOST_IMAGES / 2:
                return  # at this rate, it ends well within the limit


def _check_count(rows: int) -> None:
    if rows > limits.MOST_IMAGES:
        raise InputError(f"it has more rows than the limit of {limits.MOST_IMAGES:,} images.")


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


def _read_examples(lines: Iterator[Line], reading: Reading) -> Examples:
    layout, first = find_layout(lines)
    lines = chain([first], lines)
    if not layout.label_is_named:
        head: list[Line] = []
        if _label_is_last(lines, layout, head):
            layout = replace(layout, columns=[layout.columns[-1], *layout.columns[:-1]])
        lines = chain(head, lines)

    numbers: list[int] = []
    labels: list[str] = []
    pixels = Pixels(
        lambda row, pixel: f"line {numbers[row]}, {layout.column_name(layout.columns[pixel + 1])}", reading
    )
    kind: Any = np.uint8  # the quickest to parse, for as long as it fits
    while block := list(islice(lines, ROWS_AT_ONCE)):
        numbers += [number for number, _ in block]
        _check_count(len(numbers))
        block_labels, rows = _parse(block, layout, kind)
        labels += block_labels
        pixels.add(rows)
        kind = rows.dtype
    return labelled(pixels.images(), labels, lambda row: f"line {numbers[row]}", reading)


def _parse(block: list[Line], layout: Layout, kind: Any) -> tuple[list[str], Array]:
    """Each line's label, and its pixels as numbers."""
    separator = None if layout.separator == " " else layout.separator
    every_column = layout.columns == list(range(layout.width))  # numpy then checks each row's width itself
    if not every_column:
        for number, line in block:
            if line.count(layout.separator) != layout.width - 1:
                _check_width(number, cells(line, layout.separator), layout)
    lines = [line for _, line in block]
    if kind != np.uint8 and separator != ",":
        lines = [re.sub(r",(?=\d)", ".", line) if "," in line else line for line in lines]
    elif kind != np.uint8 and any('"' in line for line in lines):  # quoted, to protect a decimal comma
        lines = [re.sub(r'"(-?\d*),(\d+(?:[eE]-?\d+)?)"', r"\1.\2", line) for line in lines]
    labels: list[str] = []

    def take_label(text: str) -> int:
        labels.append(text.strip(' "'))
        return 0

    try:
        values = np.loadtxt(
            lines,
            kind,
            delimiter=separator,
            usecols=None if every_column else layout.columns,
            converters={layout.columns[0]: take_label},
            quotechar='"',
            comments=None,
            ndmin=2,
        )
        if values.shape == (len(block), len(layout.columns)) and all(labels):
            return labels, values[:, 1:]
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
        if not row[column] or (column != layout.columns[0] and not is_number(row[column])):
            fault = f"is not a number: {row[column][:30]!r}" if row[column] else "is empty"
            raise InputError(f"line {number}, {layout.column_name(column)} {fault}.")


def _label_is_last(lines: Iterator[Line], layout: Layout, head: list[Line]) -> bool:
    """An unnamed label is at the end that is less like its neighbour: neighbouring pixels are alike.

    The lines that it takes to tell are put in `head`. A sorted table may start with many rows of label 0.
    """
    differences, telling = np.zeros(2), 0
    for number, line in lines:
        head.append((number, line))
        row = cells(line, layout.separator)
        _check_width(number, row, layout)
        ends = [row[layout.columns[index]].replace(",", ".") for index in (0, 1, -1, -2)]
        values = np.array([float(cell) if is_number(cell) else np.nan for cell in ends])
        is_word = [bool(cell) and not is_number(cell) for cell in ends[::2]]
        difference = np.nan_to_num(abs(values[::2] - values[1::2])).clip(max=255) + 255 * np.array(is_word)
        differences += difference
        telling += difference.any()
        if telling >= ROWS_TO_FIND_LABEL:
            break
    return bool(differences[1] > differences[0])
