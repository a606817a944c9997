"""Cheap estimates of the objective's Hessian, from a sample. They save L-BFGS nine steps in ten.

For one class's weights, the Hessian is the mean of p (1 − p) x xᵀ, where x is an example's features
with a 1 added for the bias, and p is its probability of being that class.
"""

from __future__ import annotations

from collections.abc import Callable, Generator

import numpy as np

from digitpad.common.arrays import Array, Floats, blocks
from digitpad.common.parallel import CORES, in_parallel
from digitpad.model import blockwise
from digitpad.model.objective import Objective
from digitpad.model.softmax import softmax

SAMPLE = 1500
# Curvature added everywhere, in proportion to the mean. A sample misses rarely inked pixels, whose weights
# would then take huge steps. Early on, when the model is poor, much more of it is needed.
EARLY_DAMPING, DAMPING = 3.0, 0.04

Preconditioner = Callable[[Floats], Floats]  # multiplies a gradient by an estimate of the inverse Hessian


def centring(objective: Objective) -> Preconditioner:
    """The cheapest: it acts as if the mean example had been taken from every example."""
    mean = np.asarray(objective.rows).mean(axis=0, dtype=np.float32) / np.float32(objective.divisor)

    def precondition(gradient: Floats) -> Floats:
        weights = gradient[:, :-1] - gradient[:, -1:] * mean
        return np.column_stack([weights, gradient[:, -1] - weights @ mean])

    return precondition


def shared(objective: Objective, classes: int, rng: np.random.Generator) -> Preconditioner:
    """At zero weights every class has the same probability, so one estimate serves them all."""
    importance = np.full(len(objective), 1 / classes)
    factor = inverse_factor(hessian(objective, importance, EARLY_DAMPING, rng.random()))
    return lambda gradient: gradient @ factor.T @ factor


def per_class(
    objective: Objective, theta: Floats, rng: np.random.Generator
) -> Generator[None, None, Preconditioner]:
    p = softmax(blockwise.scores(theta, objective.rows, objective.divisor)).T
    offsets = rng.random(len(theta))

    def measure(label: int) -> Floats:
        return inverse_factor(hessian(objective, p[label] * (1 - p[label]), DAMPING, offsets[label]))

    factors: list[Floats] = []
    for labels in blocks(len(theta), CORES):
        yield None
        factors += in_parallel(measure, range(len(theta))[labels])

    def precondition(gradient: Floats) -> Floats:
        step = np.stack(in_parallel(lambda k: factors[k] @ gradient[k] @ factors[k], range(len(factors))))
        # Adding the same weights to every class changes no probability, so that part of a step is wasted.
        centred: Floats = step - step.mean(axis=0)
        return centred

    return precondition


def hessian(
    objective: Objective, importance: Array, damping: float, offset: float, sample: int = SAMPLE
) -> Floats:
    """The mean of importance · x xᵀ, plus the penalty's curvature, from examples drawn by importance."""
    cumulative = np.cumsum(importance, dtype=np.float64)
    chosen = np.searchsorted(cumulative, (np.arange(sample) + offset) / sample * cumulative[-1])
    rows = np.asarray(objective.rows[chosen])
    x = np.ones((sample, rows.shape[1] + 1), np.float32)
    np.divide(rows, np.float32(objective.divisor), out=x[:, :-1])
    estimate: Floats = x.T @ x
    estimate *= cumulative[-1] / len(objective) / sample
    diagonal = np.diag_indices_from(estimate)
    estimate[diagonal] += objective.penalty + damping * estimate[diagonal].mean() + 1e-9
    return estimate


def inverse_factor(matrix: Floats) -> Floats:
    """The inverse R of the Cholesky factor, so that RᵀR is the matrix's inverse.

    Splitting the matrix in halves turns this into float32 products, several times faster than `linalg.inv`.
    """
    half = len(matrix) // 2
    if half < 32:
        return np.linalg.inv(np.linalg.cholesky(matrix))
    factor = np.zeros_like(matrix)
    factor[:half, :half] = top = inverse_factor(matrix[:half, :half])
    corner = matrix[half:, :half] @ top.T
    factor[half:, half:] = bottom = inverse_factor(matrix[half:, half:] - corner @ corner.T)
    factor[half:, :half] = -bottom @ (corner @ top)
    return factor
