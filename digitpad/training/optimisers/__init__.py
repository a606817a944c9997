"""The ways to minimise the objective. To add one, write its generator and list it here."""

from collections.abc import Callable
from typing import NamedTuple

from digitpad.training.optimisers.lbfgs import lbfgs
from digitpad.training.optimisers.sgd import sgd
from digitpad.training.optimisers.step import Steps


class Optimiser(NamedTuple):
    """A generator of steps, and what the recipe needs to know about it."""

    label: str
    steps: Callable[..., Steps]  # called with the objective, theta, a random generator and its settings
    settings: tuple[str, ...]  # the fields of the recipe that it takes, by keyword
    usual_steps: int | None = None  # for showing the progress of one that ends by itself


OPTIMISERS = {
    "sgd": Optimiser("SGD", sgd, ("learning_rate", "batch_size", "shuffle")),
    "lbfgs": Optimiser("L-BFGS", lbfgs, ("tolerance",), usual_steps=20),
}
