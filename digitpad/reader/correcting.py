"""The user's corrections to a page. One writer made the whole page, so each also mends its look-alikes."""

from dataclasses import replace

import numpy as np

from digitpad.common.arrays import Bytes
from digitpad.model import blockwise
from digitpad.model.softmax import softmax
from digitpad.reader.reader import Reader
from digitpad.reader.transcript import UNREAD, Box, Mark, Transcript

SURE = 0.9  # how likely a look-alike's new digit must be, for it to change or to lose its doubt
SPACE = 0.6  # a gap this many digits' heights wide parts an added digit from its neighbour


def corrected(page: Transcript, index: int, digit: int, reader: Reader) -> Transcript:
    """The page with one digit set by the user. The reader learns from all such, and reads the rest again."""
    marks = list(page.marks)
    marks[index] = replace(marks[index], text=str(digit), doubt=False, checked=True)
    checked = [mark for mark in marks if mark.checked and mark is not marks[index]] + [marks[index]]
    others = [place for place, mark in enumerate(marks) if mark.is_digit and not mark.checked]
    rows = reader.model.feature_map.rows(_images(checked + [marks[place] for place in others]))
    labels = np.array([int(mark.text) for mark in checked], np.uint8)
    taught = reader.taught(rows[: len(checked)], labels)
    before, after = (
        softmax(blockwise.scores(each.model.theta, rows[len(checked) :])) for each in (reader, taught)
    )
    for place, old, new in zip(others, before[:, digit], after, strict=True):
        # It has the label that the user has just replaced, perhaps after an earlier, mistaken correction.
        followed = marks[place].text == page.marks[index].text and marks[place].text != str(digit)
        if new[digit] >= SURE and (old < SURE or followed):
            marks[place] = replace(marks[place], text=str(digit), probabilities=new, doubt=False)
    return replace(page, marks=tuple(marks))


def without(page: Transcript, index: int) -> Transcript:
    marks = list(page.marks)
    if marks.pop(index).starts_number and index < len(marks):
        marks[index] = replace(marks[index], starts_number=True)
    return replace(page, marks=tuple(marks))


def with_added(page: Transcript, box: Box, image: Bytes, reader: Reader) -> tuple[Transcript, int]:
    """The page with a digit that was missed, and its index. A `?` that it lies on gives way to it."""
    x, y, width, height = box
    marks = [mark for mark in page.marks if mark.text != UNREAD or not _overlap(mark.box, box)]
    level = [mark for mark in marks if mark.box[1] < y + height / 2 < mark.box[1] + mark.box[3]]
    if level:
        line = min(level, key=lambda mark: abs(mark.box[0] - x)).line
    else:
        line = max((mark.line + 1 for mark in marks if mark.box[1] < y), default=0)
        marks = [replace(mark, line=mark.line + 1) if mark.line >= line else mark for mark in marks]
    index = sum((mark.line, mark.box[0]) < (line, x) for mark in marks)
    answer = reader.answer(image)
    marks.insert(index, Mark(answer.label, box, line, True, image, answer.probabilities, answer.doubt))
    for place in range(max(index, 1), min(index + 2, len(marks))):
        left, right = marks[place - 1].box, marks[place].box
        marks[place] = replace(
            marks[place], starts_number=right[0] - left[0] - left[2] > SPACE * max(height, width)
        )
    return replace(page, marks=tuple(marks)), index


def _images(marks: list[Mark]) -> Bytes:
    return np.array([mark.image for mark in marks], np.uint8)


def _overlap(one: Box, other: Box) -> bool:
    return all(one[i] < other[i] + other[i + 2] and other[i] < one[i] + one[i + 2] for i in (0, 1))
