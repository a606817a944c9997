"""Ways to see a page's ink: as it is, and without each kind of clutter that it may have."""

from collections.abc import Iterator

import cv2
import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.ink.page import repair
from digitpad.ink.page.binarise import boldest, evened, ink_map, smoothed
from digitpad.ink.page.components import Components, usual_height
from digitpad.ink.page.ruled_lines import CRUMBS, shortest_lines, without_ruled_lines

RULES = (0.85, 0.6, 0.3)  # shares of the picture that a straight line may cross
BRIDGES = (0.04, 0.09, 0.15)  # gaps, as shares of a digit's size
MOST_DOTS = 300  # patches of ink in a digit that is bridged
MOST_INK = 0.7  # the share of its box that a bridged digit may cover


def plain(contrast: Floats) -> Bytes:
    return repair.without_enclosures(repair.without_cell_borders(evened(contrast)), touching=False)


def without_clutter(contrast: Floats) -> Iterator[Bytes]:
    """The ink without faint marks, without fine ones, and without straight lines."""
    yield plain(bold := boldest(contrast))
    yield plain(smoothed(contrast))
    components = Components.of((contrast > 0.15 * contrast.max()).view(np.uint8) * np.uint8(255))
    for share in RULES:
        lengths = shortest_lines(contrast.shape, share)
        for source in (contrast, bold) if (components.boxes[:, 2:] >= lengths).any() else ():
            rest = without_ruled_lines(source, share)
            if rest is not source and rest.max() > CRUMBS * source.max():
                writing = Components.of(view := plain(rest))
                if len(writing) and usual_height(writing.heights, writing.areas) < min(lengths):
                    yield view


def repairs(ink: Bytes) -> Iterator[Bytes]:
    """One digit without a ring that touches it, or with its gaps bridged."""
    if (peeled := repair.without_enclosures(ink, touching=True)) is not ink:
        yield peeled
    *_, width, height = cv2.boundingRect((ink > 127).view(np.uint8))
    for share in BRIDGES if width < 1.5 * height and 1 < len(Components.of(ink)) < MOST_DOTS else ():
        if (view := repair.bridged(ink, share)).mean() < MOST_INK * 255 * width * height / ink.size:
            yield view


def second_guesses(pixels: Bytes) -> Iterator[Bytes]:
    """The ink if what we took for the paper is the ink, and if what we took for shading is a broad stroke."""
    yield plain(ink_map(pixels, swap_polarity=True))
    yield plain(ink_map(pixels, broad=True))
