"""From the parts that a reader found to a dataset: one list of classes, light ink on black, upright."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from digitpad.common.arrays import Bytes, blocks, evenly_spaced
from digitpad.common.wording import listed
from digitpad.ink.background import FULL_INK, is_two_tone, needs_cleaning, without_paper
from digitpad.ink.framing import Framing, are_strokes
from digitpad.ink.raster import border
from digitpad.model.classes import check_names, in_order
from digitpad.model.examples import Examples
from digitpad.storage.datasets import known_sets, limits, orientation
from digitpad.storage.datasets.reading import Parts, Reading
from digitpad.training.data import Dataset

SAMPLE = 500
EMNIST_FILE = re.compile(r"(?i)emnist[-_]\w+[-_](train|test)")  # as it is published, which is transposed
MOSTLY_CLEAN = 0.02  # a set with fewer images on paper, or faint, than this share is left as it is
RARE = 50  # a class with this many times fewer images than is usual may be a mistyped label


def standardise(parts: Parts, name: str, path: str, reading: Reading) -> Dataset:
    limits.check_count(sum(len(part) for part in parts if part))
    train, test = _with_one_list_of_classes(parts)
    file_names = " ".join([name, *(f"{file.parent.name} {file.name}" for file in reading.files)])

    # Each part is judged by itself, since the two may come from different programs.
    transposed = any(EMNIST_FILE.match(file.name) for file in reading.files)
    upright = []
    for part in filter(None, (train, test)):
        part = _without_paper(part, reading)
        if transposed := orientation.is_transposed(part, if_unclear=transposed):
            part = _changed(part, lambda images: images.mT, reading)
            reading.note("The images were stored transposed, as EMNIST's are, and have been turned upright.")
        upright.append(part)
    train, test = upright[0], upright[1] if test else None

    framing = (
        reading.framings[0]
        if reading.framings
        else Framing.measure(train.images[evenly_spaced(len(train), SAMPLE)])
    )
    dataset = Dataset(name, train, test, path, framing=framing, of_digits=orientation.are_digits(train))
    if not dataset.of_digits and (names := known_sets.class_names(train, file_names)):
        dataset = dataset.renamed(names)
    _note_odd_classes(dataset, reading)
    return replace(dataset, notes=tuple(reading.notes))


def _with_one_list_of_classes(parts: Parts) -> Parts:
    train, test = parts
    if test:  # one program may write Cat where another writes cat
        spelling = {name.casefold(): name for name in train.classes if len(name) > 1}
        test = replace(
            test,
            classes=tuple(
                name if name in train.classes else spelling.get(name.casefold(), name)
                for name in test.classes
            ),
        )
    present = set(train.present + (test.present if test else ()))
    in_file_order = test is None or test.classes == train.classes
    classes = tuple(name for name in train.classes if name in present) if in_file_order else in_order(present)
    check_names(classes)
    return train.with_classes(classes), test and test.with_classes(classes)


def _without_paper(part: Examples, reading: Reading) -> Examples:
    """Only from writing. A photograph's background and brightness are part of it."""
    examples = part[evenly_spaced(len(part), SAMPLE)]
    examples = examples[np.ptp(examples.images, axis=(1, 2)) > 0]
    sample = examples.images
    if not len(sample) or needs_cleaning(sample).mean() <= MOSTLY_CLEAN:
        return part
    on_black = np.mean(np.median(border(sample), axis=1) == 0) > 1 - MOSTLY_CLEAN
    if on_black and np.median(sample.max(axis=(1, 2))) >= FULL_INK:
        return part
    # Bold digits are as broad as photographed objects, but the reader knows them.
    cleaned = replace(examples, images=without_paper(sample))
    if (
        not are_strokes(cleaned.images)
        and not is_two_tone(cleaned.images)
        and not orientation.are_digits(cleaned)
    ):
        return part
    reading.note("The images were not bright ink on black, and have been made so.")
    return _changed(part, without_paper, reading)


def _changed(part: Examples, change: Callable[[Bytes], Bytes], reading: Reading) -> Examples:
    """In place, which saves memory, unless the images are a caller's own array."""
    images = part.images if part.images.flags.writeable else np.empty_like(part.images)
    for block in blocks(len(part), 2000):
        reading.progress(1)
        images[block] = change(part.images[block])
    return replace(part, images=images)


def _note_odd_classes(dataset: Dataset, reading: Reading) -> None:
    classes, counts = np.array(dataset.classes), dataset.digits.counts
    if len(classes) == 1:
        reading.note(f"Every image is labelled {classes[0]}.")
    if untrained := classes[counts == 0].tolist():
        reading.note(f"Only the test part has images of {listed(untrained)}.")
    if rare := classes[(counts > 0) & (counts < 3) & (RARE * counts <= np.median(counts))].tolist():
        reading.note(f"Hardly any images are labelled {listed(rare)}: is that a mistake?")
