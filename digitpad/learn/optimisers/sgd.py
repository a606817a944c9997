"""Gradient descent: on a batch of examples, step against the gradient."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from digitpad.basics import Floats
from digitpad.learn.objective import Objective
from digitpad.learn.optimisers.step import Step, Steps
from digitpad.learn.parallel import blocks

if TYPE_CHECKING:
    from digitpad.learn.recipe import Recipe


def sgd(objective: Objective, theta: Floats, recipe: Recipe, rng: np.random.Generator) -> Steps:
    count = len(objective)
    size = recipe.batch_for(count)
    seen = 0
    while True:
        order = rng.permutation(count) if recipe.shuffle and size < count else None
        for batch in blocks(count, size):
            fit = objective(theta, batch if order is None else order[batch])
            theta = theta - recipe.learning_rate * fit.gradient
            seen += batch.stop - batch.start
            yield Step(theta, fit, seen / count, fit_came_first=True)
