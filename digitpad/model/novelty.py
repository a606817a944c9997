"""Tell a model's classes from other marks.

Probabilities cannot: they always add up to 1, so a letter often gets a sure answer from a model of digits.
Instead we keep each class's mean stroke directions and the main ways in which they vary, and measure how far
an image lies from those.
"""

from typing import NamedTuple, Self

import numpy as np

from digitpad.common.arrays import Array, Floats, quantile

USUAL_SHARE = 0.995  # of a model's own training images are within its limit
LEAST_LIMIT = 5.0  # about the most that two tries at one symbol differ by: one example shows no variation


class Novelty(NamedTuple):
    """What each class's stroke directions are usually like."""

    means: Floats  # (classes, d)
    # (classes, count, d), each shortened by how little it varies. The count may be 0.
    principal_components: Floats
    limit: float  # an image whose distance is greater is of no known class

    @classmethod
    def measure(cls, directions: Floats, labels: Array, classes: int, components: int = 0) -> Self:
        means = np.zeros((classes, directions.shape[1]), np.float32)
        axes = np.zeros((classes, components, directions.shape[1]), np.float32)
        for label in np.unique(labels):
            members = directions[labels == label]
            means[label] = members.mean(axis=0)
            if components:
                variances, vectors = (part[..., -components:] for part in np.linalg.eigh(np.cov(members.T)))
                axes[label] = (vectors * np.sqrt(1 - variances[0] / variances)).T
        distances = cls(means, axes, 0).distances(directions, labels)
        return cls(means, axes, max(quantile(distances, USUAL_SHARE), LEAST_LIMIT))

    def distances(self, directions: Floats, labels: Array) -> Floats:
        """Each image's squared distance from its class's mean, less what the usual variation explains."""
        offsets = directions - self.means[labels]
        distances: Floats = np.square(offsets).sum(axis=1)
        for label in set(labels.tolist()):
            explained = offsets[labels == label] @ self.principal_components[label].T
            distances[labels == label] -= np.square(explained).sum(axis=1)
        return distances
