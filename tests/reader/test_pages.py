"""Reading numbers and sheets, from end to end."""

import csv
import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

import digitpad
from digitpad import InputError
from digitpad.ink.page import components
from digitpad.ink.page.candidates import Run
from digitpad.reader import correcting
from digitpad.reader.best_path import best_path
from digitpad.reader.transcript import Mark, Transcript
from digitpad.storage import bundled
from tests import scenes

LINES = ["3210 6458", "9320 2997", "5678 1234"]


def text_of(lines, **how):
    return digitpad.read(scenes.sheet(lines, **how)).text


@pytest.mark.parametrize("line", ["42", "81", "11", "3.14", "-25", "1,500", "7 -3 0.5", "1234567890"])
def test_numbers_keep_their_signs_and_spaces(line):
    assert text_of([line]) == line


def test_touching_digits_are_cut_apart():
    cover = scenes.written(["2053"], pitch=0.66)
    assert cv2.connectedComponents((cover > 0.5).astype(np.uint8))[0] < 5
    assert digitpad.read(cover).text == "2053"


def test_each_digit_has_its_line_and_its_box():
    page = digitpad.read(cover := scenes.written(LINES))
    assert [digit.line for digit in page.digits] == [0] * 8 + [1] * 8 + [2] * 8
    assert not any(digit.doubt for digit in page.digits)
    for x, y, width, height in (digit.box for digit in page.digits):
        cover[y - 1 : y + height + 1, x - 1 : x + width + 1] = 0
    assert cover.max() < 0.5


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_page_on_its_side_is_turned_and_its_boxes_are_the_pictures(turns):
    page = digitpad.read(cover := np.rot90(scenes.written(LINES), turns).copy())
    assert page.text == "\n".join(LINES)
    for x, y, width, height in (digit.box for digit in page.digits):
        cover[y - 2 : y + height + 2, x - 2 : x + width + 2] = 0
    assert cover.max() < 0.5


def on_a_desk(pixels):
    return np.pad(0.85 * pixels - 50, ((120, 90), (100, 140), (0, 0))) + 50


def sloping(pixels):
    return np.asarray(
        scenes.as_image(pixels).rotate(7, Image.Resampling.BICUBIC, True, fillcolor=(250, 250, 245))
    )


def ruled(pixels, **how):
    return np.minimum(
        pixels, scenes.painted(scenes.lined(pixels.shape[:2], slope=0.02, **how), (130, 160, 210))
    )


@pytest.mark.parametrize(
    "scene",
    [
        scenes.shadowed,
        on_a_desk,
        sloping,
        lambda pixels: 160 + pixels / 5,
        lambda pixels: ruled(pixels, spacing=48),
        lambda pixels: ruled(pixels, spacing=32, squared=True),
    ],
    ids=["shadow", "desk", "slope", "pencil", "ruled", "squared"],
)
def test_photographed_sheets(scene):
    photo = scenes.photographed(
        scene(scenes.painted(scenes.written(LINES))), np.random.default_rng(0), noise=2
    )
    assert digitpad.read(photo).text == "\n".join(LINES)


def test_a_table_keeps_its_rows_and_columns():
    cover = scenes.written(["12   7   30", "     45  6 ", "8    20    "], size=50)
    for x in 20, 190, 360, 500:
        cv2.line(cover, (x, 25), (x, 265), 1, 2)
    for y in 25, 105, 185, 265:
        cv2.line(cover, (20, y), (500, y), 1, 2)
    assert digitpad.read(cover).rows == [["12", "7", "30"], ["", "45", "6"], ["8", "20", ""]]


def test_words_are_never_sure_digits():
    page = digitpad.read(scenes.sheet(["HAM KAX", "42 57"], pitch=1))
    assert page.text.endswith(" ?\n42 57")
    assert [digit.digit for digit in page.digits if not digit.doubt] == [4, 2, 5, 7]
    assert digitpad.predict(scenes.sheet(["H"])).doubt


@pytest.mark.parametrize("word", ["NAME", "TEST", "DATE", "Total", "Answer", "week"])
def test_a_printed_word_is_not_turned_or_cut_into_sure_digits(word):
    picture = Image.new("L", (400, 110), 250)
    ImageDraw.Draw(picture).text((20, 20), word, 20, font_size=54)
    page = digitpad.read(picture)
    assert page.text
    assert all(digit.doubt for digit in page.digits)


def test_zeros_that_are_joined_by_the_pen_are_zeros():
    cover = scenes.written(["5000"], pitch=0.9)
    for left in 123, 177:
        cv2.line(cover, (left, 44), (left + 48, 42), 1, 3)
    assert digitpad.read(cover).text == "5000"


def test_a_skipping_pen_does_not_make_two_lines_of_one_digit():
    cover = scenes.ink(7, (400, 400), 240, 8)
    for row, height in (130, 8), (195, 24), (260, 8):
        cover[row : row + height] = 0
    cover[:, 190:200][:120] = 0
    assert digitpad.read(cover).text == "7"


@pytest.mark.parametrize("clutter", scenes.CLUTTER)
def test_a_digit_that_is_not_one_clean_mark(clutter):
    covers = [scenes.CLUTTER[clutter](scenes.ink(digit, (400, 400), 200, 7)) for digit in range(10)]
    assert [digitpad.predict(scenes.as_image(scenes.painted(cover))).digit for cover in covers] == list(
        range(10)
    )


def test_a_blank_page_and_an_empty_cell_have_no_text():
    cell = np.full((50, 50), 60, np.uint8)
    cell[:, 46:48] = cell[46:48] = 200
    for picture in np.full((300, 400), 240, np.uint8), cell:
        assert (digitpad.read(picture).text, digitpad.read(picture).digits) == ("", [])


def test_too_many_marks_are_refused(monkeypatch):
    monkeypatch.setattr(components, "MOST_MARKS", 10)
    with pytest.raises(InputError, match="marks, past the limit of 10"):
        text_of(LINES)


def test_the_best_path_is_the_best_of_all_paths():
    runs = [Run(0, 1), Run(0, 2), Run(1, 3), Run(2, 3), Run(3, 4)]
    assert best_path(runs, [-1, -0.5, -0.1, -3, -9], [-4, -4, -4, -2]) == [0, 2]


def test_a_correction_mends_look_alikes_and_nothing_else():
    page = digitpad.read(scenes.sheet(["73 57", "27 40"]))
    slip = correcting.corrected(page, 0, 1, bundled.reader())
    assert slip.text == "13 51\n21 40"
    assert correcting.corrected(slip, 0, 7, bundled.reader()).text == page.text


def test_another_model_of_digits_can_read_and_one_of_other_classes_cannot(classic, small):
    page = digitpad.read(scenes.sheet(["302"]), classic)
    assert (page.text, page.digits[0].probabilities.max() < 0.9999) == ("302", True)
    with pytest.raises(InputError, match="needs a model of digits"):
        digitpad.read(
            scenes.sheet(["302"]), digitpad.train(data=(small.test.images[:4], list("abab")), steps=1)
        )


def test_the_command_reads_many_files_in_order(run):
    for number in range(10):
        scenes.sheet([f"{number}2 -7"], size=30, pen=2).save(f"{number}.png")
    status, out, _ = run(
        f"read {' '.join(f'{number}.png' for number in range(10))} missing.png --json --csv all.csv"
    )
    *pages, missing = map(json.loads, out.splitlines())
    assert (status, set(missing)) == (1, {"file", "error"})
    assert [page["text"] for page in pages] == [f"{number}2 -7" for number in range(10)]
    assert set(pages[0]["digits"][0]) == {"digit", "doubt", "probabilities", "line", "box"}
    with Path("all.csv").open(newline="") as file:
        assert list(csv.reader(file))[3] == ["3.png", "32", "-7"]
    run("read missing.png --csv all.csv")
    assert Path("all.csv").read_text()
    assert run("read 4.png")[:2] == (0, "42 -7\n")
    assert "digitpad read" in run("predict 4.png")[2]


def test_gravel_is_refused():
    stones = np.random.default_rng(0).integers(0, 255, (260, 260), np.uint8)
    with pytest.raises(InputError, match="marks, and they are not writing"):
        digitpad.read(cv2.resize(stones, (1300, 1300), interpolation=cv2.INTER_CUBIC))


def test_an_empty_cell_keeps_its_place_beside_a_column_of_names():
    cells = [("?", 0, 0), ("1", 0, 100), ("2", 0, 200), ("?", 1, 5), ("4", 1, 200)]
    marks = tuple(Mark(text, (x, 50 * line, 30, 40), line, starts_number=True) for text, line, x in cells)
    assert Transcript(marks).rows == [["?", "1", "2"], ["?", "", "4"]]
