"""Tell points, commas, minus signs and underlines by their size and place. They are too small to classify."""

from collections.abc import Sequence

import numpy as np

from digitpad.ink.page.cutting import HEIGHT, Piece

SIGNS, UNDERLINE = (".", ",", "-"), "_"

# As shares of the height of the digits beside them. A depth is 0 at their top and 1 at their bottom.
LARGEST_POINT, LARGEST_COMMA = 0.26, 0.62
POINT_DEPTHS = (0.72, 1.25)  # of its middle
COMMA_STARTS, COMMA_END = (0.6, 1.1), 1.04  # the depths of its top, and the least depth of its bottom
TAIL_END = 1.08  # a narrow point that reaches below this depth is a comma
MINUS_WIDTHS, MINUS_DEPTHS = (0.22, 1.3), (0.25, 0.78)
SHORTEST_UNDERLINE = 0.4
TALL = 0.55
FURTHEST = 1.2  # from the nearest digit

# Height ÷ width.
FLAT, LEAST_COMMA, NARROW = 0.5, 0.8, 1.6
# Shares of a sign's width that lie under or over one digit.
UNDERLINE_COVER, MINUS_COVER = 0.15, 0.3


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
    top = float(np.mean([min(other.top for other in digit) for digit in digits]))
    bottom = float(np.mean([max(other.bottom for other in digit) for digit in digits]))
    start, end = (piece.top - top) / (bottom - top), (piece.bottom - top) / (bottom - top)
    width, height, depth = width / (bottom - top), end - start, (start + end) / 2
    overlap = max(min(other.right, piece.right) - max(other.left, piece.left) for other in tall)
    covered, is_flat = overlap / (piece.right - piece.left), height < FLAT * width
    if is_flat and width > SHORTEST_UNDERLINE and depth > 1 and covered > UNDERLINE_COVER:
        return UNDERLINE
    has_tail = height > NARROW * width and end > TAIL_END
    if max(width, height) <= LARGEST_POINT and _is_between(depth, POINT_DEPTHS) and not has_tail:
        return "."
    if height > LEAST_COMMA * width and _is_between(start, COMMA_STARTS) and end > COMMA_END:
        return ","
    is_bar = is_flat and _is_between(width, MINUS_WIDTHS) and _is_between(depth, MINUS_DEPTHS)
    return "-" if is_bar and covered < MINUS_COVER else None


def _is_between(value: float, limits: tuple[float, float]) -> bool:
    return limits[0] < value < limits[1]
