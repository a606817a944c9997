"""Cheap estimates of the objective's curvature, from a sample. They save L-BFGS nine steps in ten.

For one digit's weights, the curvature is the mean of p (1 − p) x xᵀ, where x is an example's features
with a 1 added for the bias, and p is its probability of being that digit.
"""

from __future__ import annotations

from collections.abc import Callable, Generator

import numpy as np

from digitpad.basics import DIGITS, Array, Floats
from digitpad.learn import objective as objectives
from digitpad.learn.objective import Objective
from digitpad.learn.parallel import CORES, blocks, in_parallel
from digitpad.learn.softmax import softmax

SAMPLE = 1500
# Curvature added everywhere, in proportion to the mean. A sample misses rarely inked pixels, and would
# send their weights flying; early on, when the model is poor, much more of it is needed.
EARLY_DAMPING, DAMPING = 3.0, 0.02

Precondition = Callable[[Floats], Floats]  # multiplies a gradient by a guess at the inverse curvature


def shared(objective: Objective, rng: np.random.Generator) -> Precondition:
    """At zero weights every p is a tenth, so that one estimate serves all ten digits."""
    root = inverse_root(estimate(objective, np.full(len(objective), 1 / DIGITS), EARLY_DAMPING, rng.random()))
    return lambda gradient: gradient @ root.T @ root


def per_digit(
    objective: Objective, theta: Floats, rng: np.random.Generator
) -> Generator[None, None, Precondition]:
    p = softmax(objectives.scores(theta, objective.rows, objective.divisor))
    offsets = rng.random(DIGITS)

    def measure(digit: int) -> Floats:
        return inverse_root(estimate(objective, p[digit] * (1 - p[digit]), DAMPING, offsets[digit]))

    roots: list[Floats] = []
    for digits in blocks(DIGITS, CORES):
        yield None
        roots += in_parallel(measure, range(DIGITS)[digits])

    def precondition(gradient: Floats) -> Floats:
        step = np.stack([root @ row @ root for root, row in zip(roots, gradient, strict=True)])
        # Adding the same weights to every digit changes no probability, so that part of a step is wasted.
        centred: Floats = step - step.mean(axis=0)
        return centred

    return precondition


def estimate(
    objective: Objective, importance: Array, damping: float, offset: float, sample: int = SAMPLE
) -> Floats:
    """The mean of importance · x xᵀ, plus the penalty's curvature, from examples drawn by importance."""
    cumulative = np.cumsum(importance, dtype=np.float64)
    chosen = np.searchsorted(cumulative, (np.arange(sample) + offset) / sample * cumulative[-1])
    x = np.ones((sample, objective.rows.shape[1] + 1), np.float32)
    np.divide(objective.rows[chosen], np.float32(objective.divisor), out=x[:, :-1])
    curvature: Floats = x.T @ x
    curvature *= cumulative[-1] / len(objective) / sample
    diagonal = np.diag_indices_from(curvature)
    curvature[diagonal] += objective.penalty + damping * curvature[diagonal].mean() + 1e-9
    return curvature


def inverse_root(matrix: Floats) -> Floats:
    """The inverse R of the Cholesky factor, so that RᵀR is the matrix's inverse.

    Halving turns it into float32 matrix products, several times faster than `numpy.linalg.inv`.
    """
    half = len(matrix) // 2
    if half < 32:
        return np.linalg.inv(np.linalg.cholesky(matrix))
    root = np.zeros_like(matrix)
    root[:half, :half] = top = inverse_root(matrix[:half, :half])
    link = matrix[half:, :half] @ top.T
    root[half:, half:] = bottom = inverse_root(matrix[half:, half:] - link @ link.T)
    root[half:, :half] = -bottom @ (link @ top)
    return root
