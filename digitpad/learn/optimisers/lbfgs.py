"""L-BFGS: use the last few steps to estimate the curvature, and jump towards the bottom."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from digitpad.basics import Floats
from digitpad.learn.objective import Fit, Objective
from digitpad.learn.optimisers import curvature
from digitpad.learn.optimisers.curvature import Precondition
from digitpad.learn.optimisers.step import Step, Steps

if TYPE_CHECKING:
    from digitpad.learn.recipe import Recipe

MEMORY = 20
HALVINGS = 20  # of a step that does not lower the objective; after that, float32 can do no better
SMALLEST_OBJECTIVE = 1e-3  # separable data without L2 has no optimum: its loss only nears zero
WARM_UP_EXAMPLES, WARM_UP_STEPS = 10_000, 6
STEPS_PER_MEASUREMENT = 15


def lbfgs(objective: Objective, theta: Floats, recipe: Recipe, rng: np.random.Generator) -> Steps:
    # Far from the optimum, a sample shows the way as well as all the examples do.
    # A stronger penalty keeps it from learning the sample's quirks.
    chosen = np.sort(rng.permutation(len(objective))[:WARM_UP_EXAMPLES])
    share = len(chosen) / len(objective)
    sample = Objective(
        objective.rows[chosen], objective.labels[chosen], objective.l2 / share, objective.divisor
    )
    warm_up = Descent(sample, theta, epochs=0, share=share)
    yield from warm_up.steps(curvature.shared(sample, rng), recipe.tolerance, WARM_UP_STEPS)

    descent = Descent(objective, warm_up.theta, warm_up.epochs)
    while not descent.converged:
        precondition = yield from curvature.per_digit(objective, descent.theta, rng)
        yield from descent.steps(precondition, recipe.tolerance, STEPS_PER_MEASUREMENT)


class Descent:
    """L-BFGS on any objective. Each evaluation looks at `share` of the training examples."""

    def __init__(
        self, objective: Callable[[Floats], Fit], theta: Floats, epochs: float = 0, share: float = 1
    ) -> None:
        self.objective, self.theta, self.share = objective, theta, share
        self.fit = objective(theta)
        self.epochs = epochs + share
        self.converged = False

    def steps(self, precondition: Precondition, tolerance: float, most: int) -> Steps:
        """Take `most` steps, or converge once the next promises less than `tolerance` of the objective."""
        memory: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
        for _ in range(most):
            direction = -_newton_step(self.fit.gradient, memory, precondition)
            slope = float(np.vdot(self.fit.gradient, direction))
            if -slope / 2 <= tolerance * max(self.fit.objective, SMALLEST_OBJECTIVE):
                self.converged = True
                return
            for _ in range(HALVINGS):
                fit = self.objective(self.theta + direction)
                self.epochs += self.share
                if fit.objective < self.fit.objective + 1e-4 * slope:  # Armijo's rule
                    break
                direction, slope = direction / 2, slope / 2
                yield None
            else:
                self.converged = True
                return
            change = fit.gradient - self.fit.gradient
            if np.vdot(direction, change) > 0:
                memory.append((direction, change))
            self.theta, self.fit = self.theta + direction, fit
            yield Step(self.theta, fit, self.epochs)


def _newton_step(
    gradient: Floats, memory: deque[tuple[Floats, Floats]], precondition: Precondition
) -> Floats:
    """The gradient times the estimated inverse curvature, by the two-loop recursion."""
    step, shares = gradient.copy(), []
    for move, change in reversed(memory):
        shares.append(np.vdot(move, step) / np.vdot(move, change))
        step -= shares[-1] * change
    step = precondition(step)
    if memory:
        move, change = memory[-1]
        step *= np.vdot(move, change) / np.vdot(change, precondition(change))
    for (move, change), share in zip(memory, reversed(shares), strict=True):
        step += (share - np.vdot(change, step) / np.vdot(move, change)) * move
    return step
