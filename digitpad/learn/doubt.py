"""Tell digits from other marks.

Probabilities cannot: they always add up to 1, so a letter often gets a sure answer. Instead we keep each
digit's mean stroke directions and the main ways in which they vary, and ask how far an image lies from those.
"""

from typing import NamedTuple, Self

import numpy as np

from digitpad.basics import DIGITS, Bytes, Floats

WAYS = 40
STRANGE = 0.39  # the distance past which a mark is doubted


class Shapes(NamedTuple):
    means: Floats  # (10, d)
    ways: Floats  # (10, WAYS, d): principal components, each shortened by how little it varies

    @classmethod
    def measure(cls, rows: Bytes, labels: Bytes) -> Self:
        means, ways = [], []
        for digit in range(DIGITS):
            features = rows[labels == digit] / 255
            variances, components = (part[..., -WAYS:] for part in np.linalg.eigh(np.cov(features.T)))
            means.append(features.mean(axis=0))
            ways.append((components * np.sqrt(1 - variances[0] / variances)).T)
        return cls(np.array(means, np.float32), np.array(ways, np.float32))

    def distance(self, features: Floats, digit: int) -> float:
        """The squared distance from the digit's mean, less the part that its usual variation explains."""
        offset = features - self.means[digit]
        return float(np.square(offset).sum() - np.square(self.ways[digit] @ offset).sum())
