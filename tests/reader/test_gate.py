"""The gates, and the invented numbers that they learn from."""

import numpy as np
import pytest

from digitpad.ink.invented_numbers import Writer
from digitpad.ink.page.candidates import Run
from digitpad.ink.styles import LETTER
from digitpad.model import blockwise
from digitpad.reader.gate import PART, SEVERAL, STRAY, gate_features
from digitpad.reader.gate_training import label_runs, on_canvas, on_paper, train_gate
from digitpad.storage import bundled


@pytest.fixture
def writer(mnist):
    """It writes with digits and a seed that the shipped gates have not seen."""
    return Writer(
        mnist.own_test.images, mnist.own_test.labels, bundled.skeletons() + bundled.letter_skeletons(), 1
    )


def share_right(gate, writer, invent):
    """The mean share of right answers for candidates that are marks, and for those that are not."""
    candidates = [invent(writer) for _ in range(80)]
    rows = [gate_features(bundled.reader(), each.images, each.sizes)[0] for each in candidates]
    answers = blockwise.scores(gate, np.concatenate(rows)).argmax(axis=1)
    labels = np.concatenate([each.labels for each in candidates])
    is_mark = labels <= LETTER
    return (np.mean((answers == labels)[is_mark]) + np.mean(answers[~is_mark] > LETTER)) / 2


@pytest.mark.parametrize(
    ("gate", "invent", "least"), [("page_gate", on_paper, 0.8), ("canvas_gate", on_canvas, 0.95)]
)
def test_the_shipped_gates_fit_the_code(writer, gate, invent, least):
    """If this fails, run `make reader`."""
    assert share_right(getattr(bundled.reader(), gate), writer, invent) > least


def test_a_gate_learns_from_a_few_numbers(writer):
    assert share_right(train_gate(bundled.reader(), writer, on_canvas, numbers=150), writer, on_canvas) > 0.85


def test_runs_are_labelled_by_whose_ink_they_hold():
    first, second, nobody = (np.full(50, bits, np.uint8) for bits in (1, 2, 0))
    runs = [Run(0, 2), Run(2, 3), Run(0, 1), Run(1, 3), Run(3, 4)]
    assert label_runs(runs, [first, first, second, nobody], [7, 3]).tolist() == [7, 3, PART, SEVERAL, STRAY]
