"""Read a page.

If its ink does not read well as it is, other ways to see it are tried, and the best one wins.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from digitpad.common.arrays import SIDE, Bytes
from digitpad.common.errors import InputError
from digitpad.common.progress import Progress, ignore_progress
from digitpad.ink.framing import MNIST_FRAMING
from digitpad.ink.page import views
from digitpad.ink.page.binarise import ink_map
from digitpad.ink.page.components import Components
from digitpad.ink.page.ruled_lines import without_paper_lines
from digitpad.ink.page.sheet import without_alpha
from digitpad.ink.page.signs import SIGNS
from digitpad.ink.picture import NO_INK, as_it_is, frame_picture, is_one_patch
from digitpad.ink.raster import scaled
from digitpad.model.answer import Answer
from digitpad.model.model import Model
from digitpad.reader.lines import read_lines
from digitpad.reader.reader import Reader
from digitpad.reader.reading import FEWEST_TO_TURN, ONE, Reading
from digitpad.reader.text import as_marks
from digitpad.reader.transcript import Transcript, scaled_box

SMALLEST, LARGEST = 96, 2400  # the shorter side is brought up to the first, and the longer down to the second
SAMPLE = 250  # patches of ink: about so many are read to judge a way of seeing a page
HOPELESS, MOST_UNREADABLE = 0.15, 2000  # a picture of less quality with more patches is not writing
SIDEWAYS = 0.75  # writing on its side has less quality than this
POOR = 0.6  # below this quality, what was taken as ink may be the wrong part of the picture
MOST_TO_REPAIR = 6  # digits in a reading
# In a picture of one mark, another counts if it is this share as high: less if it is surely a digit.
SECOND_DIGIT, SECOND_MARK = 0.5, 0.75
BROKEN = 2  # ink with more patches than this for each digit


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
    if not model.reads_digits or not framing.places_as(MNIST_FRAMING):
        return reader.answer(frame_picture(pixels, framing), model)
    # A dataset's own image reaches the model unchanged. In a larger picture, a second patch may be clutter.
    image = as_it_is(pixels, framing)
    if image is not None and len(pixels) == SIDE:
        return reader.answer(image, model)
    plain = None if image is None else reader.answer(image)
    if plain and not plain.novel and is_one_patch(pixels):
        return plain.by(model)

    marks = [mark for mark in read_page(pixels, reader).marks if mark.text not in SIGNS]
    if not marks:
        raise InputError(NO_INK)
    tallest = max(mark.box[3] for mark in marks)
    mark, *others = (
        each
        for each in marks
        if each.box[3] > tallest * (SECOND_DIGIT if each.is_digit and not each.doubt else SECOND_MARK)
    )
    if others:
        raise InputError("the picture holds several digits or marks. Crop it to one, or use `digitpad read`.")
    if mark.image is None:
        return replace(reader.answer(frame_picture(pixels, framing), model), novel=True)
    return plain.by(model) if plain and plain.label == mark.text else reader.answer(mark.image, model)


def _best_reading(pixels: Bytes, reader: Reader, progress: Progress) -> Reading:
    def read(ink: Bytes, turns: int = 0) -> Reading:
        patches = Components.of(np.ascontiguousarray(np.rot90(ink, turns)))
        return Reading(ink, patches, read_lines(patches, reader, progress, 1 + len(patches) // SAMPLE), turns)

    def is_settled(best: Reading) -> bool:
        """A skipping pen may break one digit into several good marks, one above another."""
        may_be_broken = len(best.digits) <= MOST_TO_REPAIR and len(first.patches) > BROKEN * len(best.digits)
        return best.is_good and not (may_be_broken and best.has_lines)

    def best_of(best: Reading, inks: Iterator[Bytes]) -> Reading:
        with suppress(InputError):  # a view with too many marks is no better
            while not is_settled(best) and (ink := next(inks, None)) is not None:
                other = read(ink)
                best = other if other.beats(best) else best
        return best

    contrast = without_paper_lines(ink_map(pixels))
    first = read(views.plain(contrast))
    if not first.found:
        return first
    cleaner = views.without_clutter(contrast)
    best = best_of(first, islice(cleaner, 1))  # its marks may be only the grain of the paper
    if len(best.patches) > MOST_UNREADABLE and best.quality() < HOPELESS:
        raise InputError(f"it has {len(best.patches):,} marks, and they are not writing.")
    best = best_of(best, cleaner)
    if not best.is_good and len(best.patches) >= FEWEST_TO_TURN:
        turned = [read(best.ink, turns) for turns in ((1, 3, 2) if best.quality() < SIDEWAYS else (2,))]
        best = max(
            [best, *(each for each in turned if each.beats_upright(best))], key=lambda each: each.merit
        )
    if len(best.digits) <= MOST_TO_REPAIR or best.quality(ONE) <= ONE:
        best = best_of(best, views.repairs(first.ink))
    if first.quality() < POOR:
        best = best_of(best, views.second_guesses(pixels))
    return best
