"""Stochastic gradient descent: on each batch of examples, step against the gradient."""

from __future__ import annotations

import numpy as np

from digitpad.common.arrays import Floats, blocks
from digitpad.model.objective import Objective
from digitpad.training.optimisers.step import Step, Steps


def sgd(
    objective: Objective,
    theta: Floats,
    rng: np.random.Generator,
    learning_rate: float,
    batch_size: int,
    shuffle: bool,
) -> Steps:
    count = len(objective)
    batch_size = batch_size or count  # 0 means all
    seen = 0
    while True:  # each time round is an epoch
        order = rng.permutation(count) if shuffle and batch_size < count else None
        for block in blocks(count, batch_size):
            batch = block if order is None else order[block]
            fit = objective.fit(theta, batch)
            new_theta = theta - learning_rate * fit.gradient
            seen += block.stop - block.start
            yield Step(theta, new_theta, batch, fit, epochs=seen / count)
            theta = new_theta
