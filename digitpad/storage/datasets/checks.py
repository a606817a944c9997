"""What labelled digits must be like, whichever format they come in."""

import numpy as np

from digitpad.basics import DIGITS, PIXELS, SIDE, Array, Bytes, InputError
from digitpad.learn.data import Digits

MOST_IMAGES = 2_000_000

# Training images, then test images if the data has them.
Parts = tuple[Digits, Digits | None]


def check_count(count: int) -> None:
    if count > MOST_IMAGES:
        raise InputError(f"it claims {count:,} images, past the limit of {MOST_IMAGES:,}.")
    if count < 1:
        raise InputError("it holds no images.")


def check_image_shape(shape: tuple[int, ...]) -> None:
    if [size for size in shape if size != 1] not in ([SIDE, SIDE], [PIXELS]):
        raise InputError(f"its images are {'×'.join(map(str, shape)) or 'single numbers'}, not 28×28.")


def check_pairing(images: int, labels: int, labels_name: str) -> None:
    if images != labels:
        raise InputError(f"it has {images:,} images, but {labels_name} has {labels:,} labels.")


def as_labels(values: Array, place: str = "image", numbers: Array | None = None) -> Bytes:
    """`numbers` are the labels' places in their file, if those do not simply count from 1."""
    if (bad := ~np.isin(values, np.arange(DIGITS))).any():
        index = int(bad.argmax())
        number = index + 1 if numbers is None else numbers[index]
        raise InputError(f"{place} {number} has the label {values[index]:g}; labels must be 0-9.")
    return values.astype(np.uint8)


def first_bad_pixel(values: Array) -> tuple[int, int] | None:
    """The row and column of the first value that is not from 0 to 255."""
    if values.dtype == np.uint8 or (values.min() >= 0 and values.max() <= 255):
        return None
    row, column = divmod(int(np.argmin((values >= 0) & (values <= 255))), values.shape[1])
    return row, column


class Pixels:
    """Gathers rows of pixels as bytes. Only the last row settles whether they ran from 0 to 1, or to 255."""

    def __init__(self) -> None:
        self._blocks: list[tuple[Bytes, bool]] = []
        self.count = 0

    def add(self, values: Array) -> None:
        scaled = bool(values.max() <= 1.001)  # resampling and rounding may overshoot a little
        if scaled or values.dtype != np.uint8:
            values = np.rint(values * np.float32(255 if scaled else 1)).astype(np.uint8)
        self._blocks.append((values, scaled))
        self.count += len(values)

    def images(self) -> Bytes:
        rows = np.empty((self.count, PIXELS), np.uint8)
        all_scaled, end = all(scaled for _, scaled in self._blocks), self.count
        while self._blocks:  # letting go of each block, so that the images are never held twice
            block, scaled = self._blocks.pop()
            rows[end - len(block) : end] = block > 127 if scaled and not all_scaled else block
            end -= len(block)
        return rows.reshape(-1, SIDE, SIDE)
