import io
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

import digitpad
from digitpad import InputError
from tests import scenes

FIXTURES = Path(__file__).parents[1] / "fixtures"
COVER = scenes.ink(2, (240, 320), 150, 6)
GREY = scenes.as_image(255 - 235 * COVER)


def rgba(colour):
    return scenes.as_image(np.dstack([np.full((*COVER.shape, 3), colour), 255 * COVER]))


def rotated_by_exif(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return image.transpose(Image.Transpose.ROTATE_90), {"exif": exif}


# Orientation 6, and a resolution that is text.
MISTYPED = b"Exif\0\0II*\0" + struct.pack("<IHHHIIHHI4sI", 8, 2, 0x0112, 3, 1, 6, 0x011A, 2, 4, b"abc", 0)
DEEP = Image.fromarray((60_000 - 40_000 * COVER).astype(np.uint16))
FILES = {
    **{f"plain.{suffix}": (GREY, {}) for suffix in ("png", "jpg", "webp", "avif", "bmp", "gif", "tiff")},
    "light.png": (scenes.as_image(255 * COVER), {}),
    "black on nothing.png": (rgba(0), {}),
    "white on nothing.png": (rgba(255), {}),
    "grey and alpha.png": (rgba(0).convert("LA"), {}),
    "opaque.png": (GREY.convert("RGBA"), {}),
    "clear margins.png": (GREY.convert("RGBA").crop((-60, -60, 380, 300)), {}),
    "palette.png": (GREY.convert("RGB").quantize(8), {}),
    "clear palette.gif": (rgba(0), {}),
    "one bit.bmp": (GREY.point(lambda value: 255 * (value > 127)).convert("1"), {}),
    "16 bits.png": (DEEP, {}),
    "16 bits.tiff": (DEEP, {}),
    "float.tiff": (Image.fromarray(COVER), {}),
    "cmyk.jpg": (GREY.convert("CMYK"), {}),
    "turned.jpg": rotated_by_exif(GREY),
    "junk tags.jpg": (GREY, {"exif": b"Exif\0\0II*\0junk"}),
    "mistyped tag.jpg": (GREY.transpose(Image.Transpose.ROTATE_90), {"exif": MISTYPED}),
    "turned.tiff": rotated_by_exif(GREY),
    "turned 16 bits.png": rotated_by_exif(DEEP),
}


@pytest.mark.parametrize("name", FILES)
def test_formats(tmp_path, name):
    image, options = FILES[name]
    image.save(tmp_path / name, **options)
    answer = digitpad.predict(tmp_path / name)
    assert (answer.digit, answer.doubt) == (2, False)
    assert abs(answer.image.astype(int) - digitpad.predict(GREY).image).mean() < 6


def test_without_the_heif_library_other_formats_still_open(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    GREY.save(tmp_path / "two.webp")
    assert digitpad.predict(tmp_path / "two.webp").digit == 2
    with pytest.raises(InputError, match="HEIC"):
        digitpad.predict(FIXTURES / "two.heic")


def test_heic():
    assert digitpad.predict(FIXTURES / "two.heic").digit == 2


@pytest.mark.parametrize(
    "array", [COVER, COVER > 0.5, 255 * COVER, COVER[..., None], 2 * COVER - 1, np.asarray(rgba(0))]
)
def test_arrays(array):
    assert digitpad.predict(array).digit == 2


def test_another_librarys_array():
    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return COVER

        def squeeze(self):
            return self

    assert digitpad.predict(Tensor()).digit == 2


@pytest.mark.parametrize("scene", scenes.SCENES)
def test_scenes(scene):
    pictures = [scenes.SCENES[scene](digit, np.random.default_rng(digit)) for digit in range(10)]
    assert sum(digitpad.predict(picture).digit == digit for digit, picture in enumerate(pictures)) >= 9


@pytest.mark.parametrize("invert", [False, True])
def test_mnist_as_pictures(mnist, invert):
    digits = mnist.digits[:300]
    answers = [digitpad.predict(~image if invert else image).digit for image in digits.images]
    assert np.mean(answers == digits.labels) >= 0.98


def test_a_small_digit_in_the_corner_of_a_large_photo(tmp_path):
    cover = scenes.ink(5, (3000, 4000), 70, 4, at=(3880, 2880))
    scenes.as_image(np.linspace(140, 230, 4000, dtype=np.float32) * (1 - 0.7 * cover)).save(
        tmp_path / "photo.jpg"
    )
    assert digitpad.predict(tmp_path / "photo.jpg").digit == 5


@pytest.mark.parametrize(
    "page",
    [
        np.full((32, 32, 3), 230.0),
        scenes.shadowed(np.full((480, 640, 3), 220.0)),
        scenes.painted(scenes.lined((480, 640), 50, 0.05), (130, 160, 210)),
        scenes.painted(scenes.lined((480, 640), 30, 0.03, squared=True), (130, 160, 210)),
    ],
    ids=["plain", "shadowed", "ruled", "squared"],
)
def test_blank_paper_has_no_ink(page):
    with pytest.raises(InputError, match="no ink"):
        digitpad.predict(scenes.photographed(page, np.random.default_rng(0)))


@pytest.mark.parametrize(
    ("digits", "step"), [((4, 2), (110, 0)), ((1, 0), (95, 0)), ((1, 1), (80, 0)), ((3, 8, 5), (0, 150))]
)
def test_several_digits_are_not_read_as_one(digits, step):
    places = [(50 + index * step[0], 30 + index * step[1]) for index in range(len(digits))]
    cover = sum(scenes.ink(digit, size=120, pen=6, at=at) for digit, at in zip(digits, places, strict=True))
    with pytest.raises(InputError, match="several digits"):
        digitpad.predict(cover)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF"])
def test_a_truncated_file_is_refused(tmp_path, kind):
    content = io.BytesIO()
    GREY.save(content, kind)
    (tmp_path / "cut").write_bytes(content.getvalue()[: content.tell() * 2 // 3])
    with pytest.raises(InputError, match=r"cut: .*damaged"):
        digitpad.predict(tmp_path / "cut")


def test_a_picture_past_the_limit_is_refused_by_its_header(tmp_path):
    content = io.BytesIO()
    GREY.save(content, "PNG")
    header = b"IHDR" + struct.pack(">II", 20_000, 13_000) + content.getvalue()[24:29]
    huge = content.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + content.getvalue()[33:]
    (tmp_path / "huge.png").write_bytes(huge)
    with pytest.raises(InputError, match=r"huge\.png: .*250 megapixels"):
        digitpad.predict(tmp_path / "huge.png")


@given(
    arrays(np.uint8, array_shapes(min_dims=1, max_dims=3, max_side=250).filter(lambda s: np.prod(s) < 1e5))
)
def test_any_array_gets_an_answer_or_a_refusal(array):
    try:
        assert digitpad.predict(array).probabilities.sum() == pytest.approx(1)
    except InputError as error:
        assert any(cause in str(error) for cause in ("no ink", "several digits", "shape"))


@given(
    st.sampled_from(["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF"]),
    st.integers(0, 200),
    st.binary(min_size=1, max_size=3),
)
def test_damage_anywhere_gets_an_answer_or_a_refusal(tmp_path, kind, place, damage):
    content = io.BytesIO()
    GREY.resize((64, 48)).save(content, kind)
    content.seek(place)
    content.write(damage)
    (tmp_path / "damaged").write_bytes(content.getvalue())
    try:
        assert digitpad.predict(tmp_path / "damaged").digit in range(10)
    except InputError as error:
        assert "damaged: " in str(error)
