"""What each lesson says really happens."""

import numpy as np
import pytest

from digitpad.ink.drawing import Drawing
from digitpad.learn.history import as_points, smoothed
from digitpad.learn.training import Training
from digitpad.storage.lessons import bundled_lessons

LESSONS = {lesson.path.stem: lesson for lesson in bundled_lessons()}


def late(run):
    return run.curve["loss"][-len(run.curve) // 4 :]


def held_out_loss(run):
    return as_points(run.checkpoints)["loss"]


def learning_rate(small, large, right):
    falling = smoothed(late(small))
    assert falling[-1] < 0.95 * falling[0]
    assert late(right).mean() < late(small).mean() / 2
    assert late(large).mean() > np.log(10)
    assert late(large).std() > 5 * late(right).std()


def batch_size(large, tiny, right):
    assert (large.step, tiny.step) == (10, 12_000)
    assert (np.diff(held_out_loss(large)) < 0).all()
    assert held_out_loss(tiny)[-10:].std() > 5 * held_out_loss(right)[-10:].std()
    assert right.test_accuracy > max(large.test_accuracy, tiny.test_accuracy) + 0.01


def overfitting(free, penalised):
    assert free.curve["accuracy"][-1] == 1
    assert free.curve["loss"][-1] < 0.005 < penalised.curve["loss"][-1]
    assert held_out_loss(free)[-1] > 1.25 * held_out_loss(free).min()
    assert held_out_loss(penalised)[-1] < 0.8 * held_out_loss(free)[-1]
    assert abs(penalised.test_accuracy - free.test_accuracy) < 0.01
    assert abs(penalised.model.weights).max() < 0.7 * abs(free.model.weights).max()


def early_stopping(long, early):
    assert early.best_step < early.step == early.patience < long.step / 3
    assert early.test_accuracy >= long.test_accuracy


def exact_optimum(sgd, optimum):
    def grain(run):
        maps = run.model.weights.reshape(10, 28, 28)
        return np.diff(maps).std() / maps.std()

    assert sgd.epochs < 2
    assert 0 < optimum.test_accuracy - sgd.test_accuracy < 0.015
    assert grain(optimum) > 1.5 * grain(sgd)


def your_drawing(directions, upright, pixels):
    drawing = Drawing.through(LESSONS["6-your-drawing"].drawing)
    as_drawn_and_normalised = np.stack([drawing.cells, drawing.framed])
    assert 7 not in pixels.model.classify(as_drawn_and_normalised)
    assert list(directions.model.classify(as_drawn_and_normalised)) == [7, 7]
    assert 0.92 < pixels.test_accuracy < upright.test_accuracy < directions.test_accuracy


@pytest.mark.parametrize("name", LESSONS)
def test_the_lessons_claim_comes_true(mnist, name):
    claim = globals()[name[2:].replace("-", "_")]
    claim(*(list(Training(recipe, mnist, []))[-1] for _, recipe in LESSONS[name].runs))
