"""A run of a line's pieces as a 28×28 image."""

from collections.abc import Sequence

import cv2
import numpy as np

from digitpad.common.arrays import SIDE, Bytes
from digitpad.ink.framing import FINE, MNIST_FRAMING, Framing
from digitpad.ink.page.binarise import WEAK
from digitpad.ink.page.candidates import Run
from digitpad.ink.page.cutting import Line, Piece
from digitpad.ink.raster import disc, scaled, shrink

THUMBNAIL = 22  # pixels along the ink's longer side
SPECK = 0.06  # as a share of the ink of a run's largest piece
# More contrast for each grey level, since blur would fill small loops.
_CRISP = np.interp(np.arange(256), [255 * WEAK, 230], [0, 255]).astype(np.uint8)


def thumbnails_of(line: Line, runs: Sequence[Run]) -> Bytes:
    """Each run's ink alone, simply shrunk. These are several times quicker to make than `images_of`."""
    owners = np.full(line.ink.shape, -1, np.int32)
    for index, piece in enumerate(line.pieces):
        owners[piece.y, piece.x] = index
    boxes = [(piece.y.min(), piece.y.max(), piece.x.min(), piece.x.max()) for piece in line.pieces]
    tops, bottoms, lefts, rights = np.array(boxes).T.tolist()
    images = np.zeros((len(runs), SIDE, SIDE), np.uint8)
    for image, (start, stop) in zip(images, runs, strict=True):
        own = slice(start, stop)
        box = np.s_[min(tops[own]) : max(bottoms[own]) + 1, min(lefts[own]) : max(rights[own]) + 1]
        ink = cv2.bitwise_and(line.ink[box], cv2.inRange(owners[box], start, stop - 1))
        small = scaled(ink, THUMBNAIL / max(ink.shape))
        top, left = (SIDE - len(small)) // 2, (SIDE - small.shape[1]) // 2
        image[top : top + len(small), left : left + small.shape[1]] = small
    return images


def images_of(line: Line, runs: Sequence[Run], framing: Framing = MNIST_FRAMING) -> Bytes:
    """Each run's ink alone, framed, with its strokes as wide as the framing's."""
    boxes = np.zeros((len(runs), framing.size * FINE, framing.size * FINE), np.uint8)
    for box, (start, stop) in zip(boxes, runs, strict=True):
        pieces = _without_specks(line.pieces[start:stop])
        x, y = np.concatenate([piece.x for piece in pieces]), np.concatenate([piece.y for piece in pieces])
        left, top = x.min(), y.min()
        ink = np.zeros((y.max() - top + 1, x.max() - left + 1), np.uint8)
        ink[y - top, x - left] = _CRISP[line.ink[y, x]]
        _fit(ink, line.stroke, framing.stroke, box)
    strip = shrink(boxes.reshape(-1, boxes.shape[2]), framing.size, framing.size * len(runs))
    return framing.centre(strip.reshape(len(runs), framing.size, framing.size))


def _without_specks(pieces: list[Piece]) -> list[Piece]:
    """A speck beside a digit would change its framing."""
    least = SPECK * max(len(piece.x) for piece in pieces)
    large = {piece.component for piece in pieces if len(piece.x) >= least}
    return [piece for piece in pieces if piece.component in large]


def _fit(ink: Bytes, stroke: float, wanted: float, box: Bytes) -> None:
    """Scale the ink to fill the box, once its strokes are widened to the wanted share of that."""
    side, size = len(box), max(ink.shape)
    extra = max(0.0, side * (wanted - stroke / size) / max(1 - stroke / size, 0.1))
    fitted = scaled(ink, (side - extra) / size)
    top, left = (side - len(fitted)) // 2, (side - fitted.shape[1]) // 2
    box[top : top + len(fitted), left : left + fitted.shape[1]] = fitted
    # Discs come in whole pixels, so blend the two nearest.
    radius, rest = divmod(extra / 2, 1)
    thinner, thicker = (cv2.dilate(box, disc(2 * int(radius) + more)) for more in (1, 3))
    cv2.addWeighted(thinner, 1 - rest, thicker, rest, 0, dst=box)
