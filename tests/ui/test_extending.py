"""Each way to extend digitpad that docs/development.md describes."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pytest

import digitpad
from digitpad.features import FEATURES, FeatureMap
from digitpad.training.optimisers import OPTIMISERS, Optimiser
from digitpad.training.optimisers.step import Step
from digitpad.training.recipe import RECIPES, Recipe
from digitpad.training.setting import Setting, settings_of
from tests.ui.driver import wait

NEW_FEATURES = {
    "14×14": FeatureMap(
        "Half size", (14, 14), lambda images: images.reshape(-1, 14, 2, 14, 2).max(axis=(2, 4))
    ),
    "flat": FeatureMap("Rows", (28,), lambda images: images.mean(axis=2).astype(np.uint8)),
}


@pytest.mark.parametrize("kind", NEW_FEATURES)
def test_new_features_are_one_function_and_one_line(app, monkeypatch, tmp_path, kind):
    monkeypatch.setitem(FEATURES, "new", NEW_FEATURES[kind])
    run = app.train(features="new", steps=200).run
    app.write(0)
    for tab in "weights", "mistakes", "why", "step":
        app.tabs.turn_to(tab)
        wait(5)
        app.window.grab()
    answer, rival = app.answers.answer, app.answers.rival
    evidence = app.tabs.why.view.chart.evidence
    assert evidence.pixels.sum() + evidence.bias == pytest.approx(
        answer.scores[answer.index] - answer.scores[rival], abs=1e-4
    )
    assert abs(evidence.pixels[answer.image == 0]).max() < 1e-6
    assert app.maps.values.shape[1] == (14 if kind == "14×14" else 28)
    digitpad.save(run, tmp_path / "model.npz")
    assert digitpad.load(tmp_path / "model.npz").model.features == "new"


def test_a_new_optimiser_is_a_generator_and_one_line(small, monkeypatch):
    def sign_descent(objective, theta, rng, learning_rate):
        for epoch in range(1, 10**9):
            fit = objective.fit(theta)
            before, theta = theta, theta - learning_rate * np.sign(fit.gradient)
            yield Step(before, theta, slice(None), fit, epoch)

    monkeypatch.setitem(OPTIMISERS, "sign", Optimiser("Sign descent", sign_descent, ("learning_rate",)))
    run = digitpad.train("classic", small, optimiser="sign", learning_rate=0.002, steps=60)
    assert (run.step, run.test_accuracy > 0.7, run.recipe.uses("batch_size")) == (60, True, False)


def test_a_new_recipe_is_one_line(small, monkeypatch):
    monkeypatch.setitem(RECIPES, "brief", Recipe("brief", length=3))
    assert digitpad.train("brief", small).step == 3


def test_a_new_setting_is_one_field():
    @dataclass(frozen=True)
    class WithMomentum(Recipe):
        momentum: Annotated[float, Setting("Momentum", "How much of the last step is kept.", 0, 0.99)] = 0.0

    setting = settings_of(WithMomentum)["momentum"]
    assert (setting.checked("momentum", np.float32(0.5)), setting.describe(0.5)) == (0.5, "momentum 0.5")
    with pytest.raises(digitpad.InputError, match=r"momentum must be a number from 0 to 0\.99, not 1"):
        setting.checked("momentum", 1)
