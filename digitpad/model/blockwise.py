"""The functions of `softmax.py` for any number of examples whose features are stored as bytes.

Bytes take a quarter of the memory of floats, and a quarter of the time to read. One block at a time is
turned into floats and used while it is still in the processor's cache, and the blocks go to every core.
"""

import numpy as np

from digitpad.common.arrays import Array, Floats, blocks
from digitpad.common.parallel import in_parallel
from digitpad.common.selection import Rows
from digitpad.model import softmax
from digitpad.model.softmax import Totals

BLOCK = 1200  # examples


def scores(theta: Floats, rows: Rows, divisor: float = 255) -> Floats:
    """The scores of examples whose features are `rows / divisor`."""
    theta = divide_weights(theta, divisor)
    result = np.empty((len(rows), len(theta)), theta.dtype, order="F")

    def score(block: slice) -> None:
        result[block] = softmax.scores(theta, np.asarray(rows[block], np.float32))

    in_parallel(score, blocks(len(rows), BLOCK))
    return result


def loss_and_gradient(theta: Floats, rows: Rows, labels: Array, divisor: float = 255) -> Totals:
    theta = divide_weights(theta, divisor)

    def add_up(block: slice) -> Totals:
        return softmax.loss_and_gradient(theta, np.asarray(rows[block], np.float32), labels[block])

    (loss, correct, gradient), *others = in_parallel(add_up, blocks(len(rows), BLOCK))
    for other in others:
        loss += other.loss
        correct += other.correct
        gradient += other.gradient
    return Totals(loss, correct, divide_weights(gradient, divisor))


def loss_and_accuracy(thetas: list[Floats], rows: Rows, labels: Array) -> Floats:
    """(models, 2): each model's mean loss and its accuracy. One pass over the rows serves all the models."""
    stacked = divide_weights(np.vstack(thetas), 255)

    def add_up(block: slice) -> Floats:
        every = softmax.scores(stacked, np.asarray(rows[block], np.float32))
        log_p = softmax.log_softmax(every.T.reshape(len(thetas), -1, len(every)).mT)  # (models, n, k)
        loss = -log_p[:, np.arange(len(every)), labels[block]].sum(axis=1)
        return np.column_stack([loss, np.count_nonzero(log_p.argmax(axis=2) == labels[block], axis=1)])

    means: Floats = np.sum(in_parallel(add_up, blocks(len(rows), BLOCK)), axis=0) / len(rows)
    return means


def divide_weights(theta: Floats, divisor: float) -> Floats:
    """Dividing the weights gives the same scores as dividing every feature, and there are far fewer."""
    divided = theta * (1 / divisor)
    divided[:, -1] = theta[:, -1]
    return divided
