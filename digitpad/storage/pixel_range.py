"""The one rule for which values of an array are black and white."""

from typing import NamedTuple, Self

import numpy as np

from digitpad.common.arrays import Array, Bytes, quantile

OVERSHOOT = 0.25  # resampling and noise take values up to this share past the ends of their range
DIMMEST = 32  # 0-255 data reaches at least this; scikit-learn's digits, which run to 16, do not
USUAL = 0.9  # the share of a set's images that decide its range, so that a few strays cannot


class PixelRange(NamedTuple):
    black: float
    white: float

    @classmethod
    def of(cls, lowest: Array, highest: Array) -> Self:
        """From each image's lowest and highest value.

        0-1 and 0-255 are kept; any other range is stretched.
        """
        low, high = quantile(np.asarray(lowest), 1 - USUAL), -quantile(-np.asarray(highest), 1 - USUAL)
        for white, least in (1, 0), (255, DIMMEST):
            if low >= -OVERSHOOT * min(white, high) and least <= high <= white * (1 + OVERSHOOT):
                return cls(0, white)
        return cls(min(low, 0), max(high, 0))

    def to_bytes(self, values: Array) -> Bytes:
        if values.dtype == np.uint8 and self == (0, 255):
            return values
        scaled = values.astype(np.float32)
        scaled -= self.black
        scaled *= 255 / (self.white - self.black)
        rounded: Bytes = np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)
        return rounded
