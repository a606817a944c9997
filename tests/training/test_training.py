from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import digitpad
from digitpad.model.examples import Examples
from digitpad.storage import bundled
from digitpad.training import curve as curves
from digitpad.training import history
from digitpad.training.curve import smoothed
from digitpad.training.data import Dataset
from digitpad.training.recipe import RECIPES
from digitpad.training.run import Status
from tests.model.test_maths import oracle_objective


def test_classic_reaches_about_92_percent(classic):
    assert 0.908 <= classic.test_accuracy <= 0.925
    assert classic.step == 1000


def test_full_batch_reaches_its_figure(mnist):
    assert digitpad.train("full-batch", mnist).test_accuracy == pytest.approx(0.9144, abs=0.0003)


def test_early_stopping_repeats_the_published_run(mnist):
    run = digitpad.train("early-stopping", mnist)
    test = mnist.own_test[:9600]
    assert round(run.epochs) == 74
    assert np.count_nonzero(run.model.classify(test.images) != test.labels) == pytest.approx(719, abs=2)
    assert (run.data.train_count, run.data.validation_count) == (49_800, 9_600)
    best = next(checkpoint for checkpoint in run.checkpoints if checkpoint.step == run.best_step)
    assert best.model is run.model
    assert best.accuracy == pytest.approx(0.925, abs=0.0003)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_exact_reaches_the_optimum(mnist, seed):
    run = digitpad.train("exact", mnist, seed=seed)
    features = mnist.digits.images.reshape(-1, 784) / 255
    assert 0.2321 <= oracle_objective(run.model.theta, features, mnist.digits.labels, l2=1) <= 0.2325
    assert run.test_accuracy == pytest.approx(0.926, abs=0.0015)


@pytest.mark.parametrize("recipe", ["classic", "reader"])
def test_a_seed_decides_the_run(small, recipe):
    first, again, other = (
        digitpad.train(recipe, small, steps=8, seed=seed).model.theta for seed in (3, 3, 4)
    )
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize("recipe", ["early-stopping", "exact"])
def test_test_images_never_steer_the_training(small, recipe):
    scrambled = replace(small, own_test=Examples(small.own_test.images, small.own_test.labels[::-1]))
    one, other = (digitpad.train(recipe, data, epochs=20) for data in (small, scrambled))
    assert (one.model.theta == other.model.theta).all()
    assert other.test_accuracy < 0.2 < one.test_accuracy


@pytest.mark.parametrize("settings", [{"learning_rate": 1e6}, {"l2": 1e5}, {"learning_rate": 1e6, "l2": 1e6}])
def test_a_diverging_run_says_why_and_keeps_a_finite_model(small, settings):
    run = digitpad.train("classic", small, **settings)
    assert run.status is Status.DIVERGED
    assert "learning rate" in run.note
    assert np.isfinite(run.model.theta).all()
    assert np.isfinite(run.curve["loss"]).all()


def test_overshooting_is_pointed_out(mnist):
    assert "smaller learning rate" in digitpad.train("classic", mnist, learning_rate=100, steps=100).note


def test_snapshots_never_change_and_a_stopped_run_can_be_repeated(small):
    training = digitpad.train_steps("classic", small)
    for run in training:
        if run.step == 5:
            early, theta, curve = run, run.model.theta.copy(), run.curve.copy()
        if run.step == 30:
            training.stop()
    assert (early.model.theta == theta).all()
    assert (early.curve == curve).all()
    assert (run.status, run.step) == (Status.STOPPED, 30)
    assert (
        digitpad.train("classic", small, **run.repeating_recipe.changes()).model.theta == run.model.theta
    ).all()


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("count", [2, 3, 12])
def test_tiny_sets_that_lack_digits_train(mnist, recipe, count):
    dataset = Dataset("tiny", mnist.digits[:count])
    run, first = digitpad.train(recipe, dataset, steps=100), dataset.digits[:1]
    assert run.status is Status.FINISHED
    assert run.model.classify(first.images) == first.labels


def test_data_without_a_test_part_gets_a_stratified_one(mnist):
    digits = mnist.digits[:1000]
    dataset = Dataset("own", digits)
    train, test = digits[dataset.train_indices], dataset.test
    assert test.counts == pytest.approx(digits.counts / 5, abs=1)
    assert not np.isin(test.fingerprints(), train.fingerprints()).any()
    assert len(train) + len(test) == 1000
    assert (Dataset("again", digits).test.images == test.images).all()


def test_data_sorted_by_digit_trains_as_well_as_shuffled_data(small):
    ordered = replace(small, digits=small.digits[np.argsort(small.digits.labels)])
    assert digitpad.train("early-stopping", ordered).test_accuracy > 0.82


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learning_rate": 0}, "learning_rate must be a number from 1e-06 to 1,000,000"),
        ({"learning_rate": float("nan")}, "learning_rate must be"),
        ({"batch_size": 2.5}, "batch_size must be a whole number from 0"),
        ({"epochs": 0}, "epochs must be a whole number from 1"),
        ({"optimiser": "adam"}, "optimiser must be one of sgd, lbfgs"),
        ({"early_stopping": True}, "needs a validation_share"),
        ({"speed": 1}, "no setting 'speed'"),
    ],
)
def test_bad_settings_are_named_with_their_range(small, settings, message):
    with pytest.raises(digitpad.InputError, match=message):
        digitpad.train("classic", small, **settings)


def test_history_stays_bounded_for_a_million_steps():
    curve, checkpoints = curves.Curve(), ()
    for step in range(1, 1_000_001):
        curve.add(step, step, step, 2.0, 0.5)
        if step % 1000 == 0:
            checkpoints = history.thinned((*checkpoints, history.Checkpoint(step, 0, 0, 0, 0, None)), None)
    assert curves.MOST_POINTS / 2 <= len(curve.points) < curves.MOST_POINTS
    assert curve.points["step"][-1] > 999_000
    assert (curve.points["loss"] == 2).all()
    assert len(checkpoints) == history.MOST_CHECKPOINTS
    assert np.diff([checkpoint.step for checkpoint in checkpoints]).max() < 40_000


@given(st.floats(0.01, 100), st.integers(1, 500))
def test_smoothing_has_no_start_up_bias(level, count):
    assert curves.smoothed(np.full(count, level)) == pytest.approx(level)
    assert curves.smoothed(level * 0.9 ** np.arange(count))[0] == level


def test_lbfgs_ends_when_it_can_do_no_better(small):
    *_, run = islice(digitpad.train_steps("exact", small, train_size=600, tolerance=0), 1000)
    assert run.status == "finished"


def test_lbfgs_counts_its_length_in_epochs_too(mnist):
    assert 3 <= digitpad.train("exact", mnist, epochs=3).epochs < 5


@pytest.mark.parametrize(
    "call",
    [
        lambda run: digitpad.train(data=(1, 2, 3)),
        lambda run: digitpad.train(data=([[1], [1, 2]], [1, 2])),
        lambda run: digitpad.evaluate(run.model),
        lambda run: digitpad.predict([[1], [1, 2]]),
        lambda run: run.model.classify(np.zeros((1, 28, 28))),
    ],
)
def test_wrong_arguments_are_input_errors(classic, call):
    with pytest.raises(digitpad.InputError):
        call(classic)


def test_a_training_loss_is_recorded_at_the_step_whose_model_it_measures(small):
    same_images = Dataset("", small.digits, small.digits)
    run = digitpad.train("full-batch", same_images, steps=5)
    assert run.curve["loss"] == pytest.approx([checkpoint.loss for checkpoint in run.checkpoints[:5]], 1e-4)
    assert list(run.curve["step"]) == [checkpoint.step for checkpoint in run.checkpoints[:5]]


def test_distorted_copies_keep_their_labels_and_differ_from_their_images(small):
    training = digitpad.train_steps("classic", small, copies=2, steps=1)
    training.finish()
    examples, count = training.examples, len(small.digits)
    labels = examples.objective.labels[count:]
    assert np.bincount(labels).tolist() == (2 * small.digits.counts).tolist()
    assert np.mean(bundled.reader().model.classify(examples.made_up) == labels) > 0.95
    assert not np.isin(Examples(examples.made_up, labels).fingerprints(), small.digits.fingerprints()).any()


def test_a_smoothed_value_settles_once_the_curve_has_passed_it():
    values = np.random.default_rng(0).random(1000)
    assert smoothed(values[:60])[27] == pytest.approx(smoothed(values)[27])


def test_arguments_in_the_wrong_place_are_explained(small, classic, tmp_path):
    with pytest.raises(digitpad.InputError, match=r"data=\(images, labels\)"):
        digitpad.train(small.digits.images, small.digits.labels)
    for write in digitpad.save, digitpad.export_weights, digitpad.export_history:
        with pytest.raises(digitpad.InputError, match="must be a run"):
            write(classic.model, tmp_path / "file")


def test_a_setting_that_has_no_effect_is_not_described():
    assert RECIPES["exact"].with_settings(learning_rate=5, steps=3).describe_changes() == "3 steps"
