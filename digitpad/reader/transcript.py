"""What was read on a page: its marks, and the text and the table that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.model.answer import Answer
from digitpad.model.model import Model

Box = tuple[int, int, int, int]  # x, y, width and height

UNREAD = "?"


@dataclass(frozen=True, eq=False)
class Mark:
    """A digit, a sign, or something that is neither."""

    text: str  # one character
    box: Box  # on the page, turned upright
    line: int
    starts_number: bool = False  # there is a space before it
    image: Bytes | None = None  # only a digit has these two
    probabilities: Floats = field(default_factory=lambda: np.empty(0, np.float32))
    doubt: bool = False
    checked: bool = False  # by the user

    @property
    def is_digit(self) -> bool:
        return self.image is not None


class Digit(NamedTuple):
    """A digit as `digitpad.read` gives it."""

    digit: int
    doubt: bool
    probabilities: Floats
    line: int
    box: Box  # in the picture


class Number(NamedTuple):
    text: str
    line: int
    left: int
    right: int

    def overlaps(self, other: "Number") -> bool:
        """Whether the two would share a column."""
        return self.left <= other.right and other.left <= self.right


@dataclass(frozen=True, eq=False, repr=False)
class Transcript:
    """The marks in reading order, and how the page lies in its picture."""

    marks: tuple[Mark, ...] = ()
    size: tuple[int, int] = (0, 0)  # the page's width and height
    turns: int = 0  # the picture was turned anticlockwise this many quarters, to stand the page upright
    scale: float = 1  # the picture's pixels for each of the page's

    def __repr__(self) -> str:
        return f"<Transcript {self.text!r:.200}>"

    @cached_property
    def digits(self) -> list[Digit]:
        return [
            Digit(int(mark.text), mark.doubt, mark.probabilities, mark.line, self._in_picture(mark.box))
            for mark in self.marks
            if mark.is_digit
        ]

    @cached_property
    def prefixes(self) -> list[str]:
        """What stands before each mark in the text: a newline, a space or nothing."""
        before = (None, *self.marks)
        return [
            "" if last is None else "\n" if last.line != mark.line else " " if mark.starts_number else ""
            for last, mark in zip(before, self.marks, strict=False)
        ]

    @cached_property
    def text(self) -> str:
        return "".join(prefix + mark.text for prefix, mark in zip(self.prefixes, self.marks, strict=True))

    @cached_property
    def rows(self) -> list[list[str]]:
        """A row for each line. If the numbers stand in columns, an empty cell keeps its place."""
        numbers = self._numbers()
        lines = [list(line) for _, line in groupby(numbers, lambda number: number.line)]
        # A heading may span several columns, so only lines with a number beside something else define them.
        in_table = [line for line in lines if len(line) > 1 and any(each.text != UNREAD for each in line)]
        figures = [each for line in in_table for each in line if each.text != UNREAD]
        words = [each for line in in_table for each in line if not any(map(each.overlaps, figures))]
        starts = _column_starts(figures + words or numbers)
        rows = []
        for line in lines:
            columns = [int(np.searchsorted(starts[1:], (each.left + each.right) / 2)) for each in line]
            if len(set(columns)) < len(columns):  # it is no table, or this line is a heading
                columns = list(range(len(line)))
            cells = dict(zip(columns, line, strict=True))
            width = max(len(starts), len(line))
            rows.append([cells[column].text if column in cells else "" for column in range(width)])
        return rows

    def read_by(self, model: Model) -> "Transcript":
        """The same marks, with each digit as another model reads it."""

        def reread(mark: Mark) -> Mark:
            if mark.image is None:
                return mark
            answer = Answer.of(model, mark.image)
            return replace(
                mark, text=answer.label, probabilities=answer.probabilities, doubt=mark.doubt or answer.doubt
            )

        return replace(self, marks=tuple(map(reread, self.marks)))

    def _numbers(self) -> list[Number]:
        numbers: list[Number] = []
        for prefix, mark in zip(self.prefixes, self.marks, strict=True):
            x, _, width, _ = mark.box
            if prefix or not numbers:
                numbers.append(Number("", mark.line, x, x))
            numbers[-1] = numbers[-1]._replace(text=numbers[-1].text + mark.text, right=x + width)
        return numbers

    def _in_picture(self, box: Box) -> Box:
        (x, y, width, height), (page_width, page_height) = box, self.size
        for _ in range(self.turns):  # turn it back, clockwise
            x, y, width, height = page_height - y - height, x, height, width
            page_width, page_height = page_height, page_width
        return scaled_box((x, y, width, height), self.scale)


def scaled_box(box: Sequence[float], scale: float) -> Box:
    x, y, width, height = (round(value * scale) for value in box)
    return x, y, width, height


def _column_starts(numbers: list[Number]) -> list[float]:
    """A column ends where a blank strip runs down the whole page. The first start is only a filler."""
    starts: list[float] = []
    right = -np.inf
    for number in sorted(numbers, key=lambda number: number.left):
        if number.left > right:
            starts.append((number.left + right) / 2)
        right = max(right, number.right)
    return starts
