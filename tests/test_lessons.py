"""What each lesson says really happens."""

import numpy as np
import pytest

from digitpad.ink.drawing import Drawing
from digitpad.ink.styles import parse_curves
from digitpad.model.answer import Answer
from digitpad.storage.lessons import bundled_lessons
from digitpad.training.curve import smoothed
from digitpad.training.history import as_points
from digitpad.training.training import Training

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
    assert large.test_accuracy > small.test_accuracy
    assert abs(large.model.weights).max() > 10 * abs(right.model.weights).max()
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


def early_stopping(early, long):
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
    drawing = Drawing.through(parse_curves(LESSONS["6-your-drawing"].pages[0].drawing))
    as_drawn_and_normalised = np.stack([drawing.cells, drawing.framed()])
    assert 7 not in pixels.model.classify(as_drawn_and_normalised)
    assert list(directions.model.classify(as_drawn_and_normalised)) == [7, 7]
    assert 0.92 < pixels.test_accuracy < upright.test_accuracy < directions.test_accuracy


@pytest.mark.parametrize("name", list(LESSONS)[1:7])
def test_the_lessons_claim_comes_true(mnist, name):
    claim = globals()[name[2:].replace("-", "_")]
    claim(*(Training(recipe, mnist, []).finish() for _, recipe in LESSONS[name].pages[0].run))


def test_the_first_lessons_claims_come_true(mnist):
    numbers, _, _, loss, step, many, unseen = LESSONS["0-first-lesson"].pages
    trained, batches, few = (
        Training(page.run[0].recipe, mnist, []).finish() for page in (numbers, many, unseen)
    )
    seven, five = (
        Answer.of(trained.model, mnist.test.images[page.test_image - 1]) for page in (numbers, loss)
    )
    assert (seven.label, mnist.test.labels[loss.test_image - 1]) == ("7", 5)
    assert five.probabilities[5] < 0.03
    assert (step.run[0].recipe.batch_size, step.pause_at) == (1, 1)
    assert batches.test_accuracy > 0.9
    assert (few.curve["accuracy"][-1], few.test_accuracy) == (1, pytest.approx(0.7, abs=0.03))
