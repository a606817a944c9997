"""Read a page."""

from digitpad.common.arrays import Bytes
from digitpad.common.progress import Progress, ignore_progress
from digitpad.ink.picture import find_digit
from digitpad.reader.reader import Reader
from digitpad.reader.transcript import Mark, Transcript


def read_page(pixels: Bytes, reader: Reader, progress: Progress = ignore_progress) -> Transcript:
    answer, (height, width) = reader.answer(find_digit(pixels)), pixels.shape[:2]
    mark = Mark(
        answer.label, (0, 0, width, height), 0, True, answer.image, answer.probabilities, answer.doubt
    )
    return Transcript((mark,), (width, height))
