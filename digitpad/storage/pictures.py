"""Picture files, Pillow images and arrays, each brought to the one pipeline in `ink`."""

import os
import threading
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from digitpad.basics import SIDE, Array, Bytes, InputError
from digitpad.ink.picture import find_digit
from digitpad.storage.files import PathLike, blaming

Picture = PathLike | Image.Image | Array

FORMATS = ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "HEIF"]
MOST_PIXELS = 250_000_000
DETAIL = 2000  # a picture's longer side is cut by a whole factor, to no less than this

_OPENING = threading.Lock()  # Pillow's limit and Python's warning filters are each global


def read_picture(picture: Picture) -> Bytes:
    """The one digit in a picture, as a 28×28 image like MNIST's."""
    if isinstance(picture, Image.Image):
        return find_digit(_pixels(picture))
    if not isinstance(picture, str | os.PathLike):
        return find_digit(_checked(picture))
    # Given a path, Pillow maps an uncompressed TIFF into memory, and garbles it if it is also rotated.
    with blaming(picture), Path(picture).open("rb") as file, _open(file) as image:
        factor = _factor(image)
        image.draft(None, (image.width // factor, image.height // factor))  # a JPEG then skips fine detail
        return find_digit(_pixels(image))


def _open(file: BinaryIO) -> Image.Image:
    with _OPENING, warnings.catch_warnings(action="ignore"):
        Image.preinit()  # PNG, JPEG, BMP and GIF; the other readers are slow to load
        usual_limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None  # ours is checked below
        try:
            try:
                image = Image.open(file, formats=["PNG", "JPEG", "BMP", "GIF"])
            except UnidentifiedImageError:
                import pi_heif

                pi_heif.register_heif_opener()
                image = Image.open(file, formats=FORMATS)
        except (OSError, EOFError, ValueError, SyntaxError, RuntimeError):
            raise InputError(
                "it is damaged, or not a PNG, JPEG, WebP, BMP, GIF, TIFF or HEIC picture."
            ) from None
        finally:
            Image.MAX_IMAGE_PIXELS = usual_limit
    return image


def _factor(image: Image.Image) -> int:
    return max(1, min(max(image.size) // DETAIL, *image.size))


def _pixels(image: Image.Image) -> Bytes:
    """Grey, RGB or RGBA bytes, the right way up."""
    _check_size(*image.size)
    try:
        image.load()
        if image.mode.startswith(("I", "F")):  # converting would clip these to white
            deep = Image.fromarray(_as_bytes(np.asarray(image)))
            deep.info["exif"] = image.getexif().tobytes()
            image = deep
        mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
        image = image if image.mode == mode else image.convert(mode)
        return np.asarray(ImageOps.exif_transpose(image.reduce(_factor(image))))
    except (MemoryError, InputError):
        raise
    except Exception as error:  # each of Pillow's readers has its own kinds
        raise InputError(f"the picture is damaged ({str(error).strip()}).") from None


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise InputError(f"at {width:,} × {height:,} pixels, it is past the limit of 250 megapixels.")


def _checked(values: Array) -> Bytes:
    try:
        array = np.asarray(values).squeeze()
    except ValueError:
        raise InputError("A picture's rows must all be the same length.") from None
    if array.shape == (SIDE * SIDE,):
        array = array.reshape(SIDE, SIDE)
    is_picture = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (2, 3, 4))
    if not is_picture or not array.size or array.dtype.kind not in "buif":
        raise InputError(
            "A picture must be numbers of shape (height, width) or (height, width, channels), "
            f"not {array.dtype} of shape {array.shape}."
        )
    _check_size(*array.shape[1::-1])
    return _pixels(Image.fromarray(_as_bytes(array)))


def _as_bytes(values: Array) -> Bytes:
    """Bytes stay as they are, and so does the brightness of 0-1 or 0-255; any other range is stretched."""
    if values.dtype == np.uint8:
        return values
    low, high = min(float(values.min()), 0), float(values.max())
    if not np.isfinite([low, high]).all():
        raise InputError("some of the picture's values are not finite numbers.")
    top = 1 if high <= 1 else max(high, 255)
    scaled = values.astype(np.float32)
    scaled -= low
    scaled *= 255 / (top - low)
    rounded: Bytes = np.rint(scaled, out=scaled).astype(np.uint8)
    return rounded
