"""Softmax regression: the scores, the probabilities, the loss and its gradient.

With n examples, d features and k classes:

    features  (n, d)      a row for each example
    labels    (n,)        each example's class, from 0 to k − 1
    theta     (k, d + 1)  a row for each class: its d weights, then its bias
    scores    (n, k)
"""

from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Array, Floats
from digitpad.model.product import product


class Totals(NamedTuple):
    """Sums over examples, so that the totals of separate blocks add up."""

    loss: float
    correct: int
    gradient: Floats  # the same shape as theta


def scores(theta: Floats, features: Floats) -> Floats:
    weights, bias = theta[:, :-1], theta[:, -1]
    return product(features, weights.T) + bias


def log_softmax(scores: Floats) -> Floats:
    """The logarithm of exp(score) / sum(exp(scores)), along the last axis."""
    # Lowering every score by the largest changes no probability, and keeps exp from overflowing.
    shifted: Floats = scores - scores.max(axis=-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return shifted


def softmax(scores: Floats) -> Floats:
    with np.errstate(over="ignore"):  # scores at opposite ends of the float range give exp(-inf) = 0
        return np.exp(log_softmax(scores))


def one_hot(labels: Array, classes: int) -> Floats:
    """(n, k): 1 for each example's class, and 0 for the others."""
    return np.equal.outer(np.arange(classes), labels).T.astype(np.float32)


def loss_and_gradient(theta: Floats, features: Floats, labels: Array) -> Totals:
    """The cross-entropy loss, −ln p(right class), and its slope along each weight and bias."""
    truth = one_hot(labels, classes=len(theta))
    log_p = log_softmax(scores(theta, features))
    loss = -(truth * log_p).sum()
    correct = np.count_nonzero(log_p.argmax(axis=1) == labels)

    error = np.exp(log_p) - truth
    gradient = np.empty_like(theta)
    gradient[:, :-1] = product(error.T, features)
    gradient[:, -1] = error.sum(axis=0)
    return Totals(float(loss), int(correct), gradient)
