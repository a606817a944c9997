"""Tell points, commas, minus signs and underlines by their size and place. They are too small to classify."""

from collections.abc import Sequence

import numpy as np

from digitpad.ink.page.cutting import HEIGHT, Piece

UNDERLINE = "_"

# As shares of the height of the digits beside them. A depth is 0 at their top and 1 at their bottom.
LARGEST_POINT, LARGEST_COMMA = 0.26, 0.62
POINT_DEPTH = 0.72
MINUS_WIDTHS, MINUS_DEPTHS = (0.22, 1.3), (0.25, 0.78)
TALL = 0.55
FURTHEST = 1.2  # from the nearest digit


def sign_of(piece: Piece, pieces: Sequence[Piece]) -> str | None:
    """Which sign a piece is, if it is a whole component that stands clear of its neighbours."""
    width, height = piece.right - piece.left, piece.bottom - piece.top
    if height > LARGEST_COMMA * HEIGHT:
        return None
    others = [other for other in pieces if other is not piece]
    tall = [other for other in others if other.bottom - other.top > TALL * HEIGHT]
    if not tall or any(other.component == piece.component for other in others):
        return None
    near = sorted(tall, key=lambda other: max(other.left - piece.right, piece.left - other.right))[:2]
    if max(near[0].left - piece.right, piece.left - near[0].right) > FURTHEST * HEIGHT:
        return None
    # A piece may be only the top or the bottom of its digit.
    digits = [[other for other in others if other.component == each.component] for each in near]
    top = np.mean([min(other.top for other in digit) for digit in digits])
    bottom = np.mean([max(other.bottom for other in digit) for digit in digits])
    start, end = (piece.top - top) / (bottom - top), (piece.bottom - top) / (bottom - top)
    width, height, depth = width / (bottom - top), end - start, (start + end) / 2
    covered = max(min(other.right, piece.right) - max(other.left, piece.left) for other in tall) / (
        piece.right - piece.left
    )
    is_flat = width > 2 * height
    if is_flat and width > 0.4 and depth > 1 and covered > 0.15:
        return UNDERLINE
    if (
        max(width, height) <= LARGEST_POINT
        and POINT_DEPTH < depth < 1.25
        and not (height > 1.6 * width and end > 1.08)
    ):
        return "."
    if height > 0.8 * width and start > 0.6 and end > 1.04 and start < 1.1:
        return ","
    if (
        is_flat
        and MINUS_WIDTHS[0] < width < MINUS_WIDTHS[1]
        and MINUS_DEPTHS[0] < depth < MINUS_DEPTHS[1]
        and covered < 0.3
    ):
        return "-"
    return None
