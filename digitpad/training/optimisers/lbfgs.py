"""L-BFGS: estimate the curvature from the last few steps, and use it to step towards the minimum."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Array, Floats
from digitpad.model.objective import Fit, Objective
from digitpad.training.optimisers import curvature
from digitpad.training.optimisers.curvature import Preconditioner
from digitpad.training.optimisers.step import Step, Steps

MEMORY = 20  # steps
MOST_HALVINGS = 20  # of a step that does not lower the objective; after that, float32 can do no better
SMALLEST_OBJECTIVE = 1e-3  # separable data without L2 has no optimum: its loss only nears zero
WARM_UP_EXAMPLES, WARM_UP_STEPS = 10_000, 9
STEPS_PER_ESTIMATE = 15  # of the curvature
FEW_PER_CLASS = 100  # with fewer examples, estimating each class's curvature takes longer than it saves
MOST_STEPS = 10**9


def lbfgs(objective: Objective, theta: Floats, rng: np.random.Generator, tolerance: float) -> Steps:
    if len(objective) < FEW_PER_CLASS * len(theta):
        yield from Descent(objective.fit, theta).steps(curvature.centring(objective), tolerance, MOST_STEPS)
        return

    # Far from the optimum, a sample's gradient is as good as that of all the examples.
    # A stronger penalty keeps the model from overfitting the sample.
    chosen = np.sort(rng.permutation(len(objective))[:WARM_UP_EXAMPLES])
    share = len(chosen) / len(objective)
    rows = np.asarray(objective.rows[chosen])
    sample = Objective(rows, objective.labels[chosen], objective.l2 / share, objective.divisor)
    warm_up = Descent(sample.fit, theta, batch=chosen, share=share)
    yield from warm_up.steps(curvature.shared(sample, len(theta), rng), tolerance, WARM_UP_STEPS)

    descent = Descent(objective.fit, warm_up.theta, warm_up.epochs)
    while not descent.converged:
        preconditioner = yield from curvature.per_class(objective, descent.theta, rng)
        yield from descent.steps(preconditioner, tolerance, STEPS_PER_ESTIMATE)


class PastStep(NamedTuple):
    """How the gradient changed over one step, which shows the curvature along it."""

    move: Floats
    gradient_change: Floats
    preconditioned_change: Floats
    bend: float  # move · gradient_change


class Descent:
    """L-BFGS on any function. Each call of it looks at `batch`, which is `share` of the training examples."""

    def __init__(
        self,
        measure: Callable[[Floats], Fit],
        theta: Floats,
        epochs: float = 0,
        batch: slice | Array = slice(None),
        share: float = 1,
    ) -> None:
        self.measure, self.theta, self.batch, self.share = measure, theta, batch, share
        self.fit = measure(theta)
        self.epochs = epochs + share
        self.converged = False

    def steps(self, preconditioner: Preconditioner, tolerance: float, most: int) -> Steps:
        """Take `most` steps, or converge once the next promises less than `tolerance` of the objective."""
        memory: deque[PastStep] = deque(maxlen=MEMORY)
        preconditioned = preconditioner(self.fit.gradient)
        for _ in range(most):
            move = -_newton_step(self.fit.gradient, preconditioned, memory)
            slope = float(np.vdot(self.fit.gradient, move))
            if -slope / 2 <= tolerance * max(self.fit.objective, SMALLEST_OBJECTIVE):
                self.converged = True
                return
            for _ in range(MOST_HALVINGS):
                theta = self.theta + move
                fit = self.measure(theta)
                self.epochs += self.share
                if fit.objective < self.fit.objective + 1e-4 * slope:  # Armijo's rule
                    break
                move, slope = move / 2, slope / 2
                yield None
            else:
                self.converged = True
                return
            gradient_change = fit.gradient - self.fit.gradient
            previous, preconditioned = preconditioned, preconditioner(fit.gradient)
            if (bend := float(np.vdot(move, gradient_change))) > 0:
                memory.append(PastStep(move, gradient_change, preconditioned - previous, bend))
            step = Step(self.theta, theta, self.batch, self.fit, self.epochs, fit_after=fit)
            self.theta, self.fit = theta, fit
            yield step


def _newton_step(gradient: Floats, preconditioned: Floats, memory: deque[PastStep]) -> Floats:
    """The gradient times the estimated inverse Hessian, by the two-loop recursion.

    The preconditioner is slow but linear, so `step` can stay equal to it applied to `rest` without a call.
    """
    rest, step, alphas = gradient.copy(), preconditioned.copy(), []
    for past in reversed(memory):
        alphas.append(np.vdot(past.move, rest) / past.bend)
        rest -= alphas[-1] * past.gradient_change
        step -= alphas[-1] * past.preconditioned_change
    if memory:
        last = memory[-1]
        step *= last.bend / np.vdot(last.gradient_change, last.preconditioned_change)
    for past, alpha in zip(memory, reversed(alphas), strict=True):
        step += (alpha - np.vdot(past.gradient_change, step) / past.bend) * past.move
    return step
