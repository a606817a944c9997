"""Many pictures as the images of a dataset. Each picture is one example."""

from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from digitpad.common.arrays import SIDE, Array, Bytes, blocks, evenly_spaced
from digitpad.common.errors import InputError
from digitpad.common.parallel import in_parallel
from digitpad.ink.background import without_paper
from digitpad.ink.framing import MNIST_FRAMING, Framing, are_strokes
from digitpad.ink.picture import frame_picture, is_handwriting, whole_picture
from digitpad.storage.datasets.reading import Reading
from digitpad.storage.files import blaming
from digitpad.storage.pictures import decode

SAMPLE = 30
PICTURES_AT_ONCE = 32


class Source(NamedTuple):
    name: str  # for an error
    file: Path | BinaryIO


def read(sources: list[Source], reading: Reading, of_digits: bool) -> tuple[Bytes, Array]:
    """The images, and a mask of the sources that gave one. Each of the others gets a note."""
    sample = in_parallel(_attempt, [sources[index] for index in evenly_spaced(len(sources), SAMPLE)])
    small_framed, large_framed = _needs_framing(
        [each for each in sample if not isinstance(each, InputError)], of_digits
    )

    if small_framed or large_framed:
        reading.framings.append(MNIST_FRAMING)

    def as_image(source: Source) -> Bytes | InputError:
        pixels = _attempt(source)
        if isinstance(pixels, InputError):
            return pixels
        if not (small_framed if _is_small(pixels) else large_framed):
            return whole_picture(pixels)
        try:
            return frame_picture(pixels, MNIST_FRAMING)
        except InputError as error:
            return InputError(f"{source.name}: {error}")

    images, kept = np.empty((len(sources), SIDE, SIDE), np.uint8), np.zeros(len(sources), bool)
    count = 0
    for block in blocks(len(sources), PICTURES_AT_ONCE):
        reading.progress(block.start / len(sources))
        # Threads only slow down small pictures, whose time goes in Python.
        results = (
            in_parallel(as_image, sources[block]) if large_framed else list(map(as_image, sources[block]))
        )
        for index, result in enumerate(results, block.start):
            if isinstance(result, InputError):
                reading.notes.append(f"Left out {result}")
            else:
                images[count], kept[index] = result, True
                count += 1
    if not count:
        raise InputError(f"none of its pictures can be read. {reading.notes[-1]}")
    return images[:count], kept


def _needs_framing(sample: list[Bytes], of_digits: bool) -> tuple[bool, bool]:
    """Whether to cut out and centre the ink of the 28×28 pictures, and of the others.

    The rest are only resized, which gives the same images as an array of them would.
    """
    small = [pixels for pixels in sample if _is_small(pixels)]
    large = [pixels for pixels in sample if not _is_small(pixels)]
    small_framed = bool(small) and of_digits and _framing_of(small).whole
    small_framed = small_framed and are_strokes(
        without_paper(np.array([whole_picture(each) for each in small]))
    )
    if not large:  # any that the sample missed must match the small ones
        return small_framed, bool(small) and _framing_of(small) == MNIST_FRAMING
    return small_framed, _framing_of(large).whole and 2 * sum(map(is_handwriting, large)) > len(large)


def _framing_of(pictures: list[Bytes]) -> Framing:
    return Framing.measure(without_paper(np.array([whole_picture(pixels) for pixels in pictures])))


def _is_small(pixels: Bytes) -> bool:
    return pixels.shape[:2] == (SIDE, SIDE)


def _attempt(source: Source) -> Bytes | InputError:
    try:
        with blaming(source.name):
            return decode(source.file).pixels
    except InputError as error:
        return error
