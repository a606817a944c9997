"""Read a page.

If its ink does not read well as it is, other ways to see it are tried, and the best one wins.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.common.errors import InputError
from digitpad.common.progress import Progress, ignore_progress
from digitpad.ink.framing import MNIST_FRAMING
from digitpad.ink.page import repair
from digitpad.ink.page.binarise import boldest, evened, ink_map
from digitpad.ink.page.components import Components, usual_height
from digitpad.ink.page.ruled_lines import CRUMBS, shortest_lines, without_paper_lines, without_ruled_lines
from digitpad.ink.page.sheet import without_alpha
from digitpad.ink.picture import NO_INK, as_it_is, frame_picture
from digitpad.ink.raster import scaled
from digitpad.model.answer import Answer
from digitpad.model.model import Model
from digitpad.reader.lines import Found, read_lines
from digitpad.reader.reader import NOVELTY_LIMIT, Reader
from digitpad.reader.text import as_marks
from digitpad.reader.transcript import Transcript

SMALLEST, LARGEST = 96, 2400  # the shorter side is brought up to the first, and the longer down to the second
GOOD = 0.85  # a reading of this quality is taken as it is
FAIR = 0.5  # ink that reads worse than this counts against a reading
BETTER = 0.08  # another reading must gain this share of the first's ink, to replace it
ONE = 0.6  # the most that a 1 counts for: any stray line looks like one
RULES = (0.85, 0.6, 0.3)  # shares of the picture that a straight line may cross
BRIDGES = (0.04, 0.09)
TURNED = 0.7
FEWEST_TO_TURN = 3  # digits; one letter on its side may well look like a digit


class Reading(NamedTuple):
    found: list[Found]
    turns: int = 0

    @property
    def digits(self) -> list[Found]:
        return [each for each in self.found if each.image is not None]

    @property
    def length(self) -> float:
        return sum(each.length for each in self.found)

    def quality(self, one: float = 1) -> float:
        """The share of the ink that lies in good digits."""
        return sum(
            each.length * min(_goodness(each), one if each.text == "1" else 1) for each in self.found
        ) / max(self.length, 1)

    @property
    def merit(self) -> float:
        """Unlike the quality, it does not rise when good ink is left out."""
        return (self.quality(ONE) - FAIR) * self.length


def _goodness(found: Found) -> float:
    if found.image is None:
        return float(found.text in (".", ",", "-"))
    return float(np.exp(found.score / 4) * np.clip(2.2 - 1.6 * found.novelty / NOVELTY_LIMIT, 0, 1))


def read_page(pixels: Bytes, reader: Reader, progress: Progress = ignore_progress) -> Transcript:
    pixels = without_alpha(pixels)
    height, width = pixels.shape[:2]
    scale = min(max(1, SMALLEST / min(height, width)), LARGEST / max(height, width))
    reading = _best_reading(pixels if scale == 1 else scaled(pixels, scale), reader, progress)
    marks = tuple(
        replace(mark, box=tuple(round(side / scale) for side in mark.box)) for mark in as_marks(reading.found)
    )
    return Transcript(marks, (height, width) if reading.turns % 2 else (width, height), reading.turns)


def read_mark(pixels: Bytes, reader: Reader, model: Model) -> Answer:
    """Any model's answer to a picture of one mark."""
    framing = model.framing
    if not model.reads_digits or framing != MNIST_FRAMING:
        return reader.answer(frame_picture(pixels, framing), model)
    marks = [mark for mark in read_page(pixels, reader).marks if mark.text not in ".,-"]
    image = as_it_is(pixels, framing)
    if not marks and image is None:
        raise InputError(NO_INK)
    tallest = max((mark.box[3] for mark in marks), default=0)
    marks = [mark for mark in marks if mark.box[3] > tallest / 2]
    if len(marks) > 1:
        raise InputError("the picture holds several digits or marks. Crop it to one, or use `digitpad read`.")
    if image is not None and (not marks or marks[0].text == reader.answer(image).label):
        return reader.answer(image, model)
    if marks[0].image is None:
        return replace(reader.answer(frame_picture(pixels, framing), model), novel=True)
    return reader.answer(marks[0].image, model)


def _best_reading(pixels: Bytes, reader: Reader, progress: Progress) -> Reading:
    views = _views(pixels)
    ink = next(views)
    best = first = Reading(read_lines(ink, reader, progress))
    if not first.found:
        return first
    one = ONE if len(first.digits) < FEWEST_TO_TURN else 1
    while best.quality(one) < GOOD and (view := next(views, None)) is not None:
        other = Reading(read_lines(view, reader, progress))
        if other.quality(ONE) > FAIR and other.merit > best.merit + BETTER * min(first.length, other.length):
            best, ink = other, view
    for turns in (1, 3, 2) if best.quality() < GOOD and len(Components.of(ink)) >= FEWEST_TO_TURN else ():
        turned = Reading(read_lines(np.ascontiguousarray(np.rot90(ink, turns)), reader, progress), turns)
        is_plausible = turned.quality(ONE) > TURNED and len(turned.digits) >= FEWEST_TO_TURN
        if is_plausible and turned.merit > best.merit + 2 * BETTER * turned.length:
            best = turned
    return best


def _views(pixels: Bytes) -> Iterator[Bytes]:
    """The page's ink, and then other ways to see it."""
    contrast = without_paper_lines(ink_map(pixels))
    yield (ink := _cleaned(contrast))
    yield _cleaned(bold := boldest(contrast))
    components = Components.of((contrast > 0.15 * contrast.max()).view(np.uint8) * np.uint8(255))
    for share in RULES:
        lengths = shortest_lines(contrast.shape, share)
        if (components.boxes[:, 2:] >= lengths).any():
            for source in contrast, bold:
                if (
                    rest := without_ruled_lines(source, share)
                ) is not source and rest.max() > CRUMBS * source.max():
                    writing = Components.of(view := _cleaned(rest))
                    if len(writing) and usual_height(writing.heights, writing.areas) < min(lengths):
                        yield view
    if len(Components.of(ink)) < 100:
        if (peeled := repair.without_enclosures(ink, touching=True)) is not ink:
            yield peeled
        for share in BRIDGES:
            yield repair.bridged(ink, share)
        yield _cleaned(ink_map(pixels, swap_polarity=True))


def _cleaned(contrast: Floats) -> Bytes:
    return repair.without_enclosures(repair.without_cell_borders(evened(contrast)), touching=False)
