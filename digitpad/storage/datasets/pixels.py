"""From rows of numbers, of any range and any square size, to 28×28 images of bytes."""

import math
from collections.abc import Callable

import numpy as np

from digitpad.common.arrays import SIDE, Array, Bytes, blocks
from digitpad.common.errors import InputError
from digitpad.ink.raster import scaled
from digitpad.storage.datasets.reading import Reading
from digitpad.storage.pixel_range import DIMMEST, PixelRange

VALUES_AT_ONCE = 2_000_000
STRAY = 1.25  # a value this many spans of the others' range from its middle is refused
# Centred pixels, as a StandardScaler makes them, have means this small beside an image's brightest value.
CENTRED, FEWEST_CENTRED = 1e-3, 20

Place = Callable[[int, int], str]  # names a row and a column, for an error


class Pixels:
    """Gathers rows a block at a time, as bytes. Their common range is known only after the last."""

    def __init__(self, place: Place, reading: Reading) -> None:
        self._place, self._reading = place, reading
        self._blocks: list[tuple[Bytes, PixelRange]] = []
        self._extremes: list[Array] = []  # (2, rows) for each block: each row's lowest and highest value
        self._columns: list[Array] = []  # where those are
        self._count, self._largest = 0, 0.0
        self._sums: Array = np.zeros(1)  # of each pixel

    def add(self, rows: Array) -> None:
        if rows.dtype.kind == "f" and not (finite := np.isfinite(rows)).all():
            row, column = map(int, np.argwhere(~finite)[0])
            raise InputError(
                f"{self._place(self._count + row, column)} is {rows[row, column]}, not a number."
            )
        columns = np.stack([rows.argmin(axis=1), rows.argmax(axis=1)])
        extremes = rows[np.arange(len(rows)), columns].astype(np.float64)
        pixel_range = PixelRange.of(*extremes)
        # A few rows are far brighter than the rest. Keep their values, since later blocks may be like them.
        if pixel_range.white < extremes.max() / 2:
            pixel_range = PixelRange.of(extremes.min(), extremes.max())
        self._blocks.append((self._resized(pixel_range.to_bytes(rows)), pixel_range))
        self._extremes.append(extremes)
        self._columns.append(columns)
        self._count += len(rows)
        if extremes.min() < 0:
            self._sums = self._sums + rows.sum(axis=0, dtype=np.float64)
            self._largest = max(self._largest, float(np.median(extremes[1])))

    def images(self) -> Bytes:
        if self._count > FEWEST_CENTRED and np.abs(self._sums).max() < CENTRED * self._count * self._largest:
            raise InputError(
                "each pixel's own mean has been taken from it, so the images are no longer pictures. "
                "Give the data from before that step."
            )
        extremes = np.hstack(self._extremes)
        whole = PixelRange.of(*extremes)
        self._refuse_strays(extremes, whole)
        if whole not in ((0, 1), (0, 255)):
            self._reading.note(
                f"The pixels ran from {whole.black:.4g} to {whole.white:.4g}, and were rescaled."
            )
        images, end = np.empty((self._count, SIDE, SIDE), np.uint8), self._count
        # Each block is dropped once it is copied, so that the images are never held twice.
        while self._blocks:
            block, own = self._blocks.pop()
            if own != whole:
                block = whole.to_bytes(np.linspace(*own, 256))[block]
            images[end - len(block) : end] = block
            end -= len(block)
        return images

    def _refuse_strays(self, extremes: Array, whole: PixelRange) -> None:
        """A value that is far outside the range of the rest is a slip, or is on another scale."""
        middle, span = (whole.black + whole.white) / 2, whole.white - whole.black
        if (stray := abs(extremes - middle) > STRAY * span).any():
            row, end = map(int, np.argwhere(stray.T)[0])
            raise InputError(
                f"{self._place(row, int(np.hstack(self._columns)[end, row]))} is {extremes[end, row]:g}, "
                f"but the other pixels run from {whole.black:.4g} to {whole.white:.4g}."
            )

    def _resized(self, rows: Bytes) -> Bytes:
        side = math.isqrt(rows.shape[1])
        images = rows.reshape(-1, side, side)
        if side == SIDE:
            return images
        self._reading.note(f"The images were {side}×{side}, and have been resized to 28×28.")
        return np.array([scaled(image, SIDE / side) for image in np.ascontiguousarray(images)])


def as_images(array: Array, name: str, reading: Reading) -> Bytes:
    """The images of an array whose shape has been checked."""
    if array.dtype.kind not in "buif":
        raise InputError(f"{name} holds {array.dtype}, not numbers.")
    rows = array.reshape(len(array), -1)
    if rows.dtype == np.uint8 and rows.shape[1] == SIDE**2 and np.median(rows[:1000].max(axis=1)) >= DIMMEST:
        return rows.reshape(-1, SIDE, SIDE)  # they are as we want them, so make no copy
    pixels = Pixels(lambda row, _: f"a pixel of image {row + 1} of {name}", reading)
    for block in blocks(len(rows), max(1, VALUES_AT_ONCE // rows.shape[1])):
        pixels.add(rows[block])
    return pixels.images()
