"""Turn 28×28 images of ink on any even paper into light ink on black."""

import numpy as np

from digitpad.common.arrays import SIDE, Array, Bytes, Floats, medians
from digitpad.ink.raster import border

FULL_INK = 240  # ink that is fainter than this is brought up to full strength
GRAIN = 3.0  # paper differs from its own level by up to this many times its median difference
PAPER_SHARE = 0.4  # an image has paper if more of its border than this is not black
BARE, INKED, SOLID = 20, 40, 225  # grey levels
LEAST_BARE, LEAST_SOLID = 0.5, 0.65  # in two-tone images: shares of all the pixels, and of the inked ones

_Y, _X = np.indices((SIDE, SIDE), np.float32) - (SIDE - 1) / 2
_PLANE = np.stack([np.ones_like(_X), _X, _Y])  # uneven light is taken to change linearly


def needs_cleaning(images: Bytes) -> Array:
    """Which images have a background that is not black, or ink that is faint."""
    edges = border(images)
    has_paper = np.count_nonzero(edges, axis=1) > PAPER_SHARE * edges.shape[1]
    needed: Array = has_paper | (images.max(axis=(1, 2)) < FULL_INK)
    return needed


def without_paper(images: Bytes) -> Bytes:
    """Each image by itself: its border shows its paper, and its ink is whatever differs from that."""
    cleaned, chosen = images.copy(), needs_cleaning(images)
    if not chosen.any():
        return cleaned
    values = images[chosen].astype(np.float32)
    difference = values - _paper(values)
    # Cubes keep the sign, and count strong ink for much more than the paper's grain.
    ink = difference * np.sign((difference * difference * difference).sum(axis=(1, 2), keepdims=True))
    ink -= GRAIN * medians(abs(border(difference)))[..., None]
    peaks = ink.max(axis=(1, 2), keepdims=True)
    ink *= np.where(peaks < FULL_INK, 255 / np.maximum(peaks, 1), 1)
    cleaned[chosen] = np.rint(ink.clip(0, 255))
    return cleaned


def _paper(images: Floats) -> Floats:
    """A plane fitted to each image's border, leaving out the pixels where ink touches that."""
    edges, terms = border(images), border(_PLANE)
    offsets = abs(edges - medians(edges))
    is_paper = offsets <= GRAIN * medians(offsets)
    weighted = terms * is_paper[:, None, :]  # (n, 3, border pixels)
    planes = np.linalg.solve(weighted @ terms.T + np.diag([0, 1e-3, 1e-3]), weighted @ edges[..., None])
    paper: Floats = planes[..., 0].astype(np.float32) @ _PLANE.reshape(3, -1)
    return paper.reshape(images.shape)


def is_two_tone(cleaned: Bytes) -> bool:
    """Whether images without their paper are mostly bare or fully inked. A photograph has many greys."""
    inked = cleaned[cleaned > INKED]
    return bool(np.mean(cleaned < BARE) > LEAST_BARE and inked.size and np.mean(inked > SOLID) > LEAST_SOLID)
