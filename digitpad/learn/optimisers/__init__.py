"""The ways to minimise the objective. To add one, write its generator and list it here."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from digitpad.basics import Floats
from digitpad.learn.objective import Objective
from digitpad.learn.optimisers.lbfgs import lbfgs
from digitpad.learn.optimisers.sgd import sgd
from digitpad.learn.optimisers.step import Steps

if TYPE_CHECKING:
    from digitpad.learn.recipe import Recipe


class Optimiser(NamedTuple):
    label: str
    steps: Callable[[Objective, Floats, Recipe, np.random.Generator], Steps]
    settings: tuple[str, ...]  # those that matter to this optimiser alone
    usual_steps: int | None = None  # for showing the progress of one that ends by itself


OPTIMISERS = {
    "sgd": Optimiser("SGD", sgd, ("learning_rate", "batch_size", "shuffle", "whole_batches")),
    "lbfgs": Optimiser("L-BFGS", lbfgs, ("tolerance",), usual_steps=20),
}
