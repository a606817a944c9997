"""Read a page.

If its ink does not read well as it is, other ways to see it are tried, and the best one wins.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.common.arrays import SIDE, Bytes, Floats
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
from digitpad.reader.transcript import Transcript, scaled_box

SMALLEST, LARGEST = 96, 2400  # the shorter side is brought up to the first, and the longer down to the second
GOOD = 0.85  # a reading of this quality is taken as it is
FAIR = 0.5  # ink that reads worse than this counts against a reading
BETTER = 0.08  # another reading must gain this share of the first's ink, to replace it
ONE = 0.6  # the most that a 1 counts for: any stray line looks like one
TOO_HIGH = 4  # times the usual digit
SAMPLE = 250  # patches of ink: about so many are read to judge a way of seeing a page
HOPELESS, MOST_UNREADABLE = 0.15, 2000  # a picture of this quality with more patches is gravel, say
RULES = (0.85, 0.6, 0.3)  # shares of the picture that a straight line may cross
BRIDGES = (0.04, 0.09, 0.15)  # gaps, as shares of a digit's size
MOST_TO_REPAIR, MOST_DOTS = 6, 300  # digits in a reading, and patches of ink
MOST_INK = 0.7  # the share of its box that a bridged digit may cover
TURNED = 0.7  # the least quality of a page that is turned
FEWEST_TO_TURN = 3  # digits; one letter on its side may well look like a digit


class Reading(NamedTuple):
    """One way to see a page's ink, and what was found in it."""

    ink: Bytes
    patches: Components  # of the ink, once it is turned
    found: list[Found]  # on a large page, on a sample of the lines
    turns: int = 0

    @property
    def digits(self) -> list[Found]:
        return [each for each in self.found if each.image is not None]

    @property
    def length(self) -> float:
        return sum(each.length for each in self.found)

    def quality(self, one: float = 1) -> float:
        """The share of the ink that lies in good digits."""
        too_high = TOO_HIGH * np.median(
            [each.box[3] for each in self.digits] or [0]
        )  # such as a table's grid
        good = (
            each.length * min(_goodness(each), one if each.text == "1" else 1)
            for each in self.found
            if each.box[3] <= too_high
        )
        return sum(good) / max(self.length, 1)

    @property
    def is_good(self) -> bool:
        """Where half of several marks are 1s, those may well be pieces of something else."""
        ones = sum(each.text == "1" for each in self.digits)
        return self.quality(ONE if 1 < len(self.digits) <= 2 * ones else 1) >= GOOD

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
    found = reading.found if len(reading.patches) < SAMPLE else read_lines(reading.patches, reader, progress)
    marks = tuple(replace(mark, box=scaled_box(mark.box, 1 / scale)) for mark in as_marks(found))
    return Transcript(marks, (height, width) if reading.turns % 2 else (width, height), reading.turns)


def read_mark(pixels: Bytes, reader: Reader, model: Model) -> Answer:
    """Any model's answer to a picture of one mark."""
    framing = model.framing
    if not model.reads_digits or framing != MNIST_FRAMING:
        return reader.answer(frame_picture(pixels, framing), model)
    # A dataset's own image reaches the model unchanged. In a larger picture, a second patch may be clutter.
    image = as_it_is(pixels, framing)
    if image is not None and len(pixels) == SIDE:
        return reader.answer(image, model)
    plain = None if image is None else reader.answer(image)
    if plain and not plain.novel and len(Components.of(plain.image)) == 1:
        return reader.answer(plain.image, model)

    marks = [mark for mark in read_page(pixels, reader).marks if mark.text not in ".,-"]
    if not marks:
        raise InputError(NO_INK)
    tallest = max(mark.box[3] for mark in marks)
    mark, *others = (
        each for each in marks if each.box[3] > tallest * (0.5 if each.is_digit and not each.doubt else 0.75)
    )
    if others:
        raise InputError("the picture holds several digits or marks. Crop it to one, or use `digitpad read`.")
    if mark.image is None:
        return replace(reader.answer(frame_picture(pixels, framing), model), novel=True)
    return reader.answer(plain.image if plain and plain.label == mark.text else mark.image, model)


def _best_reading(pixels: Bytes, reader: Reader, progress: Progress) -> Reading:
    def read(ink: Bytes, turns: int = 0) -> Reading:
        patches = Components.of(np.ascontiguousarray(np.rot90(ink, turns)))
        return Reading(ink, patches, read_lines(patches, reader, progress, 1 + len(patches) // SAMPLE), turns)

    def best_of(best: Reading, views: Iterator[Bytes]) -> Reading:
        with suppress(InputError):  # a view with too many marks is no better
            while not best.is_good and (view := next(views, None)) is not None:
                other = read(view)
                gain = other.merit - best.merit
                # Two marks one above the other are more often a broken digit than two lines.
                joins = (
                    len(other.digits) == 1 and other.is_good and len({each.line for each in best.digits}) > 1
                )
                joins = joins and other.length > 0.8 * best.length
                if joins or (other.quality(ONE) > FAIR and gain > BETTER * min(best.length, other.length)):
                    best = other
        return best

    contrast = without_paper_lines(ink_map(pixels))
    first = read(_cleaned(contrast))
    if not first.found:
        return first
    best = best_of(first, _without_clutter(contrast))
    if len(best.patches) > MOST_UNREADABLE and best.quality() < HOPELESS:
        raise InputError(f"it has {len(best.patches):,} marks, and they are not writing.")
    upright = best
    for turns in 1, 3, 2:
        if not best.is_good and len(upright.patches) >= FEWEST_TO_TURN:
            turned = read(upright.ink, turns)
            is_plausible = turned.quality(ONE) > TURNED and len(turned.digits) >= FEWEST_TO_TURN
            if is_plausible and turned.merit > best.merit + BETTER * turned.length:
                best = turned
    return (
        best_of(best, _repairs(pixels, first.ink))
        if len(best.digits) <= MOST_TO_REPAIR or best.quality(ONE) <= ONE
        else best
    )


def _without_clutter(contrast: Floats) -> Iterator[Bytes]:
    """The ink without faint marks, and without straight lines."""
    yield _cleaned(bold := boldest(contrast))
    components = Components.of((contrast > 0.15 * contrast.max()).view(np.uint8) * np.uint8(255))
    for share in RULES:
        lengths = shortest_lines(contrast.shape, share)
        for source in (contrast, bold) if (components.boxes[:, 2:] >= lengths).any() else ():
            rest = without_ruled_lines(source, share)
            if rest is not source and rest.max() > CRUMBS * source.max():
                writing = Components.of(view := _cleaned(rest))
                if len(writing) and usual_height(writing.heights, writing.areas) < min(lengths):
                    yield view


def _repairs(pixels: Bytes, ink: Bytes) -> Iterator[Bytes]:
    """One digit without a ring that touches it, with its gaps bridged, or in the other polarity."""
    if (peeled := repair.without_enclosures(ink, touching=True)) is not ink:
        yield peeled
    *_, width, height = cv2.boundingRect((ink > 127).view(np.uint8))
    for share in BRIDGES if width < 1.5 * height and 1 < len(Components.of(ink)) < MOST_DOTS else ():
        if (view := repair.bridged(ink, share)).mean() < MOST_INK * 255 * width * height / ink.size:
            yield view
    yield _cleaned(ink_map(pixels, swap_polarity=True))


def _cleaned(contrast: Floats) -> Bytes:
    return repair.without_enclosures(repair.without_cell_borders(evened(contrast)), touching=False)
