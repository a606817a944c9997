"""Decode picture files, Pillow images and arrays to upright pixels."""

import os
import re
import threading
import warnings
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from digitpad.common.arrays import SIDE, Array, Bytes
from digitpad.common.errors import InputError
from digitpad.storage.archives import map_array
from digitpad.storage.files import PathLike, blaming
from digitpad.storage.pixel_range import PixelRange
from digitpad.storage.sniffing import NPY

Picture = PathLike | Image.Image | Array

MOST_PIXELS = 250_000_000
DETAIL = 2000  # a picture's longer side is cut by a whole factor, to no less than this

_QUICK_FORMATS = ["PNG", "JPEG", "BMP", "GIF"]  # Pillow's other readers are slow to load
_OTHER_FORMATS = ["WEBP", "TIFF", "AVIF"]
_HEIF = rb"(?s)....ftyp(hei[cxms]|hev[cxms]|m[is]f1)"
_TURNS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_OPENING = threading.Lock()  # Pillow's limit and Python's warning filters are each global


class Decoded(NamedTuple):
    pixels: Bytes  # grey, RGB or RGBA
    reduction: float = 1  # the picture is this many times larger than `pixels`


def read_picture(picture: Picture) -> Decoded:
    if isinstance(picture, Image.Image):
        return _decoded(picture, max(picture.size))
    if not isinstance(picture, str | os.PathLike):
        image = Image.fromarray(_as_bytes(_checked(picture)))
        return _decoded(image, max(image.size))
    with blaming(picture):
        return decode(Path(picture))


def decode(source: Path | BinaryIO) -> Decoded:
    # Given a path, Pillow maps an uncompressed TIFF into memory, and garbles it if it is also rotated.
    with source.open("rb") if isinstance(source, Path) else nullcontext(source) as file:
        file.seek(0)
        if file.read(6) == NPY and isinstance(source, Path):
            return read_picture(map_array(source))
        image = _open(file)
        _check_size(*image.size)
        size, factor = max(image.size), _factor(image)
        image.draft(None, (image.width // factor, image.height // factor))  # a JPEG then skips fine detail
        return _decoded(image, size)


def _open(file: BinaryIO) -> Image.Image:
    with _OPENING, warnings.catch_warnings(action="ignore"):
        Image.preinit()
        usual_limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None  # we check our own
        try:
            try:
                return Image.open(file, formats=_QUICK_FORMATS)
            except UnidentifiedImageError:
                file.seek(0)
                return Image.open(file, formats=_OTHER_FORMATS + _heif_formats(file.read(12)))
        except InputError:
            raise
        except (OSError, EOFError, ValueError, SyntaxError, RuntimeError):
            raise InputError(
                "it is damaged, or not a PNG, JPEG, WebP, AVIF, BMP, GIF, TIFF or HEIC picture."
            ) from None
        finally:
            Image.MAX_IMAGE_PIXELS = usual_limit


def _heif_formats(head: bytes) -> list[str]:
    if not re.match(_HEIF, head):
        return []
    try:
        import pillow_heif
    except ImportError as error:
        raise InputError(f"it is a HEIC picture, and pillow-heif cannot be loaded ({error}).") from None
    pillow_heif.register_heif_opener()
    return ["HEIF"]


def _factor(image: Image.Image) -> int:
    return max(1, min(max(image.size) // DETAIL, *image.size))


def _decoded(image: Image.Image, full_size: int) -> Decoded:
    _check_size(*image.size)
    try:
        image.load()
        turn = _turn(image)
        if image.mode.startswith(("I", "F")):  # converting would clip these to white
            image = Image.fromarray(_as_bytes(np.asarray(image)))
        mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
        image = image if image.mode == mode else image.convert(mode)
        image = image.reduce(factor) if (factor := _factor(image)) > 1 else image
        return Decoded(
            np.asarray(image if turn is None else image.transpose(turn)), full_size / max(image.size)
        )
    except (MemoryError, InputError):
        raise
    except Exception as error:  # each of Pillow's readers has its own kinds
        raise InputError(f"the picture is damaged ({str(error).strip()}).") from None


def _turn(image: Image.Image) -> Image.Transpose | None:
    """Only this one tag is read. Pillow's `exif_transpose` rewrites them all, and fails on a bad one."""
    try:
        with _OPENING, warnings.catch_warnings(action="ignore"):
            return _TURNS.get(int(image.getexif().get(ExifTags.Base.Orientation, 1)))
    except Exception:  # whatever is wrong with the tags, the picture itself is sound
        return None


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        limit = f"{MOST_PIXELS // 10**6} megapixels"
        raise InputError(f"at {width:,} × {height:,} pixels, it is past the limit of {limit}.")


def _checked(values: Array) -> Array:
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
    return array


def _as_bytes(values: Array) -> Bytes:
    extremes = np.array([values.min(), values.max()], np.float64)
    if not np.isfinite(extremes).all():
        raise InputError("some of the picture's values are not finite numbers.")
    return PixelRange.of(*extremes).to_bytes(values)
