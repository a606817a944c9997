"""Each stage of the page pipeline by itself."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from digitpad.common.arrays import medians
from digitpad.ink.page import binarise, repair
from digitpad.ink.page.candidates import Run, find_runs
from digitpad.ink.page.components import Components
from digitpad.ink.page.cutouts import images_of, thumbnails_of
from digitpad.ink.page.cutting import HEIGHT, Piece, cut_line
from digitpad.ink.page.layout import digit_height, find_lines
from digitpad.ink.page.ruled_lines import without_paper_lines
from digitpad.ink.page.sheet import find_sheet
from digitpad.ink.page.signs import sign_of
from digitpad.ink.raster import closed
from tests import scenes


def as_bytes(cover):
    return (255 * cover).astype(np.uint8)


def agreement(one, other):
    return np.sum(one & other) / np.sum(one | other)


def test_a_sheet_is_found_on_a_desk_but_a_fat_digit_is_no_sheet():
    corners = np.int32([[70, 30], [590, 55], [610, 450], [40, 430]])
    photo = cv2.fillConvexPoly(np.full((480, 640), 50, np.uint8), corners, 220)
    assert cv2.contourArea(find_sheet(photo)) == pytest.approx(cv2.contourArea(corners), rel=0.04)
    assert find_sheet(as_bytes(scenes.ink(8, size=380, pen=90))) is None


@pytest.mark.parametrize("colours", [((20, 20, 30), (250, 250, 245)), ((210, 220, 210), (40, 80, 60))])
def test_ink_is_found_in_either_polarity_under_a_shadow(colours):
    cover = scenes.written(["2468"])
    ink = binarise.evened(binarise.ink_map(scenes.shadowed(scenes.painted(cover, *colours)).astype(np.uint8)))
    assert agreement(ink > 127, cover > 0.5) > 0.8


def test_ruled_lines_go_and_the_strokes_that_cross_them_stay_whole():
    cover = scenes.written(["2468"])
    cleaned = without_paper_lines(np.maximum(cover, 0.5 * scenes.lined(cover.shape, 37, 0.03)))
    assert agreement(cleaned > 0.5, cover > 0.5) > 0.75
    assert np.count_nonzero(Components.of(binarise.evened(cleaned)).heights > 55) == 4


def test_a_ring_is_removed_but_an_eight_is_not():
    eight = as_bytes(scenes.ink(8, (400, 400), 200))
    assert np.array_equal(
        repair.without_enclosures(cv2.circle(eight.copy(), (200, 200), 170, 255, 6), False), eight
    )
    assert repair.without_enclosures(eight, touching=False) is eight


def test_lines_are_followed_along_a_slope_with_their_signs():
    ink = ndimage.rotate(as_bytes(scenes.written(["1234.5678", "90-123456"])), 9, order=1)
    components = Components.of(ink)
    lines = find_lines(components)
    assert (len(lines), sum(map(len, lines))) == (2, len(components))
    assert (np.diff(components.centres[lines[0], 1][np.argsort(components.centres[lines[0], 0])]) < 40).all()
    assert digit_height(components, lines[0]) == pytest.approx(64, abs=5)


def test_joined_digits_are_cut_so_that_some_run_is_each_digit():
    line = cut_line(as_bytes(scenes.written(["00"], size=HEIGHT, pitch=0.68, margin=12)), HEIGHT)
    runs, sizes = find_runs(line.pieces)
    assert len({piece.component for piece in line.pieces}) == 1 < len(line.pieces)
    assert len(runs) == len(sizes.width)
    alone = cut_line(as_bytes(scenes.written(["0"], size=HEIGHT)), HEIGHT)
    zero = images_of(alone, [Run(0, len(alone.pieces))])[0]
    likeness = [np.corrcoef(image.ravel(), zero.ravel())[0, 1] for image in images_of(line, runs)]
    first, last = runs[np.argmax(likeness)]
    assert (max(likeness) > 0.8, last - first < len(line.pieces)) == (True, True)


def test_signs_are_told_by_size_and_place():
    pieces = cut_line(as_bytes(scenes.written(["-1.1,1"], size=HEIGHT)), HEIGHT).pieces
    assert [sign_of(piece, pieces) for piece in pieces] == ["-", None, ".", None, ",", None]


@st.composite
def piece_lists(draw):
    boxes = st.tuples(
        *(st.integers(low, high) for low, high in [(0, 150), (1, 50), (0, 30), (1, 40), (0, 3)])
    )
    pieces = [
        Piece(None, None, x, x + w, y, y + h, owner)
        for x, w, y, h, owner in draw(st.lists(boxes, max_size=7))
    ]
    return sorted(pieces, key=lambda piece: piece.left + piece.right)


@given(piece_lists())
def test_each_runs_sizes_are_those_of_its_pieces(pieces):
    runs, sizes = find_runs(pieces)
    for index, (start, stop) in enumerate(runs):
        own, size = pieces[start:stop], sizes.of(index)
        components = {piece.component for piece in own}
        left, right = min(piece.left for piece in own), max(piece.right for piece in own)
        assert size.width * HEIGHT == pytest.approx(right - left)
        assert size.components == len(components)
        assert size.cut_left == any(piece.component in components for piece in pieces[:start])
        assert size.cut_right == any(piece.component in components for piece in pieces[stop:])
        if after := pieces[stop : stop + 3]:
            assert size.space_right * HEIGHT == pytest.approx(
                min(piece.left for piece in after) - right, abs=1e-9
            )
    tall = [Run(i, i + 1) for i, piece in enumerate(pieces) if piece.bottom - piece.top > HEIGHT / 2]
    assert set(tall) <= set(runs)


def test_a_thumbnail_holds_its_own_runs_ink_alone():
    ink = np.zeros((70, 70), np.uint8)
    cv2.polylines(
        ink, [np.int32([[10, 10], [10, 58], [40, 58]]), np.int32([[35, 10], [35, 45]])], False, 255, 3
    )
    line = cut_line(ink, HEIGHT)
    ell, both = thumbnails_of(line, [Run(0, 1), Run(0, 2)])
    assert [ndimage.label(image > 60)[1] for image in (ell, both)] == [1, 2]


def test_the_top_of_a_broken_digit_starts_no_line_of_its_own():
    ink = np.zeros((160, 300), np.uint8)
    for x, top, bottom in (30, 40, 120), (90, 40, 120), (150, 22, 66), (150, 76, 140), (210, 40, 120):
        cv2.line(ink, (x, top), (x, bottom), 255, 4)
    assert [len(line) for line in find_lines(Components.of(ink))] == [5]


small_images = arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=20))


@given(small_images, st.integers(1, 12))
def test_closing_matches_scipys(image, reach):
    side = 2 * reach + 1
    assert (closed(image, reach, margin=0) == ndimage.grey_closing(image, side, mode="nearest")).all()
    extended = ndimage.grey_closing(np.pad(image, reach, "edge"), side, mode="nearest")
    assert (closed(image, reach, margin=reach) == extended[reach:-reach, reach:-reach]).all()


@given(small_images)
def test_components_are_measured_as_opencv_measures_them(ink):
    ink = np.where(ink > 127, 255, 0).astype(np.uint8)
    components, stats = Components.of(ink), cv2.connectedComponentsWithStats(ink)[2][1:]
    assert np.column_stack([components.boxes, components.areas]).tolist() == stats.tolist()


@given(small_images)
def test_medians_match_numpys(rows):
    assert (medians(rows) == np.median(rows, axis=1, keepdims=True)).all()
