"""Stroke directions: how much edge of each direction lies near each point of a coarse grid.

Two people's 7s share few pixels, but both have a level edge at the top and a slanted one below it.
"""

from collections.abc import Iterator

import numpy as np

from digitpad.common.arrays import SIDE, Bytes, Floats, blocks
from digitpad.features.feature_map import BLOCK, FeatureMap, Picture
from digitpad.features.upright import upright

BINS = 12  # directions, evenly spaced around the circle
GRID = 6
SHAPE = (BINS, GRID, GRID)
BLUR = 1.9  # how far a grid point looks, in pixels
REACH = np.radians(40)  # an edge counts for every direction within this angle of its own
LENGTH = 1040  # of a row of features, in bytes: about the most that leaves each below 256
GLYPH = 20  # pixels along the side of one grid cell, in a drawing of weights

ANGLES = np.arange(BINS) * 2 * np.pi / BINS  # towards the ink; x right, y down
# Times a gradient's (x, y, length), this gives length · (cos(angle between them) − cos(REACH)).
_TUNING = np.stack([np.cos(ANGLES), np.sin(ANGLES), np.full(BINS, -np.cos(REACH))], 1, dtype=np.float32)
CENTRES = np.linspace(3, SIDE - 4, GRID)  # of the grid's rows, and of its columns
_INNER = SIDE - 2  # the pixels that have a neighbour on every side
_OFFSETS = np.arange(1, SIDE - 1) - CENTRES[:, None]
_POOL = np.exp(-0.5 * (_OFFSETS / BLUR) ** 2).astype(np.float32)  # (grid, inner pixels)


def directions(images: Bytes) -> Bytes:
    """(n, 28, 28) images to (n, direction, grid row, grid column) features."""
    count = len(images)
    by_row = np.concatenate([_POOL @ edges.reshape(len(edges), _INNER, -1) for edges in _edges(images)])
    pooled = (_POOL @ by_row.reshape(-1, _INNER, count)).reshape(-1, count)
    # The square root limits the effect of one long edge. The fixed length removes that of a thick pen.
    features = np.sqrt(pooled * (LENGTH**2 / np.maximum(pooled.sum(axis=0), 1)))
    rounded: Bytes = np.minimum(features + 0.5, 255).astype(np.uint8)
    return rounded.T.reshape(count, *SHAPE)


def attribute(image: Bytes, values: Floats) -> Floats:
    """Share each feature's value among the pixels whose edges made it, in proportion."""
    edges = np.concatenate(list(_edges(image[None])))[..., 0].astype(np.float64)
    per_edge = values.reshape(SHAPE) / np.maximum(_POOL @ edges @ _POOL.T, 1e-30)
    return np.pad((_POOL.T @ per_edge @ _POOL * edges).sum(axis=0), 1)


def draw(weights: Floats) -> Picture:
    """At each grid point, a short stroke in the direction whose weight is largest."""
    # A stroke has two edges that face opposite ways, so its weight is the sum of theirs.
    half = BINS // 2
    strokes = weights.reshape(-1, 2, half, GRID, GRID).sum(axis=1)
    strongest = abs(strokes).argmax(axis=1)
    weight = np.take_along_axis(strokes, strongest[:, None], axis=1)[:, 0]

    y, x = np.indices((GLYPH, GLYPH)) - GLYPH // 2
    cos, sin = (wave(ANGLES[:half])[:, None, None] for wave in (np.cos, np.sin))
    off_line = np.hypot(x * cos + y * sin, np.maximum(abs(y * cos - x * sin) - 0.34 * GLYPH, 0))
    glyphs = np.clip(0.13 * GLYPH - off_line, 0, 1).astype(np.float32)
    tiles = glyphs[strongest] * weight[..., None, None]  # (class, row, column, y, x)
    caption = (
        "Each place's strongest weight: a stroke that way counts for the class if blue, against it if red."
    )
    return Picture(tiles.transpose(0, 1, 3, 2, 4).reshape(len(weights), GRID * GLYPH, -1), GRID, caption)


def _edges(images: Bytes) -> Iterator[Floats]:
    """(direction, row, column, n) strengths of edge, for as many directions at a time as fit in the cache.

    With n last, numpy runs along long rows.
    """
    ink = images.transpose(1, 2, 0).astype(np.float32, order="C")
    gradient = np.empty((3, _INNER, _INNER, len(images)), np.float32)
    x, y, length = gradient
    np.subtract(ink[1:-1, 2:], ink[1:-1, :-2], out=x)
    np.subtract(ink[2:, 1:-1], ink[:-2, 1:-1], out=y)
    np.sqrt(x * x + y * y, out=length)
    for bins in blocks(BINS, max(1, BLOCK // len(images))):
        edges = _TUNING[bins] @ gradient.reshape(3, -1)
        yield np.maximum(edges, 0, out=edges).reshape(-1, *x.shape)


DIRECTIONS = FeatureMap(
    "Stroke directions", SHAPE, lambda images: directions(upright(images)), upright, attribute, draw
)
