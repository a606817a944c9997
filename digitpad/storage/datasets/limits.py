"""What labelled images must be like, whichever format they come in."""

import math

from digitpad.common.arrays import PIXELS
from digitpad.common.errors import InputError

MOST_IMAGES = 2_000_000
SMALLEST_SIDE, LARGEST_SIDE = 8, 512


def check_count(count: int) -> None:
    if count > MOST_IMAGES:
        raise InputError(f"it claims {count:,} images, past the limit of {MOST_IMAGES:,}.")
    if count < 1:
        raise InputError("it holds no images.")


def square_side(pixels: int) -> int | None:
    """The side of a square image with this many pixels, if there is one."""
    side = math.isqrt(max(pixels, 0))
    return side if side**2 == pixels and SMALLEST_SIDE <= side <= LARGEST_SIDE else None


def check_shape(shape: tuple[int, ...]) -> None:
    """`shape` is that of all the images: their count, and then the sizes of one, flat or square."""
    count, *sizes = shape or (0,)
    check_count(count)
    side = square_side(math.prod(sizes))
    if not side or [size for size in sizes if size != 1] not in ([side, side], [side**2]):
        raise InputError(
            f"its images are {'×'.join(map(str, sizes)) or 'single numbers'}, not grey squares "
            f"with sides of {SMALLEST_SIDE} to {LARGEST_SIDE} pixels."
        )
    if count * side**2 > MOST_IMAGES * PIXELS:
        raise InputError(
            f"it claims more pixels than the limit, which is that of {MOST_IMAGES:,} 28×28 images."
        )


def check_pairing(images: int, labels: int, labels_name: str) -> None:
    if images != labels:
        raise InputError(f"it has {images:,} images, but {labels_name} has {labels:,} labels.")
