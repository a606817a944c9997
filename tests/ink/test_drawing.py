from functools import reduce
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from digitpad.ink.drawing import Drawing
from tests import scenes

points = st.tuples(st.floats(-5, 33), st.floats(-5, 33))


def written(digit, size, left, top):
    drawing = Drawing()
    for stroke in scenes.strokes(digit):
        first, *others = stroke[::2] * size + (left, top)
        drawing = reduce(Drawing.extended, others, drawing.started(first))
    return drawing


@given(st.integers(0, 9), st.floats(5, 26), st.floats(0, 1), st.floats(0, 1))
def test_size_and_place_do_not_matter(digit, size, across, down):
    framed = written(digit, size, across * (27.9 - size), down * (27.9 - size)).framed()
    # Centring is by whole pixels, so it may round either way.
    usual, shifts = written(digit, 20, 4, 4).framed().astype(int), product((-1, 0, 1), repeat=2)
    assert min(abs(np.roll(framed, shift, (0, 1)) - usual).mean() for shift in shifts) < 4


@given(st.integers(0, 9))
def test_framing_is_mnists(digit):
    framed = written(digit, 9, 1, 17).framed()
    assert np.array(ndimage.center_of_mass(framed)) == pytest.approx(14, abs=0.51)
    assert max(np.ptp(axis) + 1 for axis in np.nonzero(framed)) == 20


@given(points, points)
def test_a_stroke_has_no_gaps_and_the_eraser_takes_all_of_it(start, end):
    drawing = Drawing().started(start).extended(end)
    assert ndimage.label(drawing.cells > 100, np.ones((3, 3)))[1] == 1
    assert drawing.erased(start, end).blank


@given(st.floats(2, 26), st.floats(2, 26))
def test_a_dot_lies_under_the_pen(x, y):
    cells = Drawing().started((x, y)).cells
    assert np.add(ndimage.center_of_mass(cells), 0.5) == pytest.approx((y, x), abs=0.15)


def test_a_test_digit_is_untouched_until_it_is_edited(mnist):
    image = mnist.own_test.images[0]
    drawing = Drawing(image, "7")
    assert (drawing.framed() == image).all()
    assert (
        0
        < drawing.erased((0, 8), (28, 8)).cells.sum()
        < image.sum()
        < drawing.started((9, 15)).extended((22, 15)).cells.sum()
    )
