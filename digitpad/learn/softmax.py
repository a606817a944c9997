"""Softmax regression: the scores, the probabilities, the loss and its gradient.

    theta     (10, d + 1)   a row for each digit: its d weights, then its bias
    features  (n, d)        a row for each example
    scores    (10, n)       a column for each example, since numpy is slow to sum along rows of ten

Features may also be a stack of such tables, (..., n, d). The sums then run over the whole stack.
"""

from typing import NamedTuple

import numpy as np

from digitpad.basics import DIGITS, Bytes, Floats

_EACH_DIGIT = np.arange(DIGITS, dtype=np.uint8)[:, None]


class Totals(NamedTuple):
    """Sums over examples, so that the totals of separate blocks simply add up."""

    loss: float
    correct: int
    gradient: Floats


def scores(theta: Floats, features: Floats) -> Floats:
    weights, bias = theta[:, :-1], theta[:, -1:]
    return weights @ features.mT + bias


def log_softmax(scores: Floats) -> Floats:
    # Lowering every score by the largest changes no probability, and keeps exp from overflowing.
    shifted: Floats = scores - scores.max(axis=-2, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(axis=-2, keepdims=True))
    return shifted


def softmax(scores: Floats) -> Floats:
    with np.errstate(over="ignore"):  # scores at opposite ends of the float range give exp(-inf) = 0
        return np.exp(log_softmax(scores))


def loss_and_gradient(theta: Floats, features: Floats, labels: Bytes) -> Totals:
    """The negative log-likelihood of the labels, and its slope along each weight and bias."""
    log_p = log_softmax(scores(theta, features))
    truth = labels[..., None, :] == _EACH_DIGIT  # 1 for the right digit, 0 for the others
    error = np.exp(log_p) - truth  # the loss's slope along each score

    stack = tuple(range(features.ndim - 2))
    gradient = np.empty_like(theta)
    gradient[:, :-1] = (error @ features).sum(axis=stack)
    gradient[:, -1] = error.sum(axis=(*stack, -1))
    correct = np.count_nonzero(log_p.argmax(axis=-2) == labels)
    return Totals(-float(log_p[truth].sum()), int(correct), gradient)
