"""Fit a few new examples without forgetting the old ones.

Near its minimum, the training loss is close to a quadratic, which its Hessian describes. So that quadratic
can stand in for all the training images: we minimise it plus the loss of the new examples.
"""

from functools import partial

import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.model import blockwise, softmax
from digitpad.model.objective import Fit, Objective
from digitpad.training.optimisers import curvature
from digitpad.training.optimisers.lbfgs import Descent

WEIGHT = 400.0  # a taught example counts as this many training images
MOST_WEIGHT = 30_000.0  # of all of them together, so that a thousand do not outweigh the training images
# Fitting scores scaled by this asks for a wide margin, so that examples already read right teach too.
SOFTENING = 0.3
# Added to the newest example, until it is read right.
RETRY_WEIGHTS = (0, 500, 2000, 8000, 32_000, 128_000, 512_000)
SURE_ENOUGH = 0.6
MOST_STEPS = 25


def inverse_hessian_factor(objective: Objective, theta: Floats) -> Floats:
    """R, where RᵀR is the inverse Hessian of the summed loss, averaged over the classes."""
    p = softmax.softmax(blockwise.scores(theta, objective.rows))
    mean = curvature.hessian(objective, (p * (1 - p)).mean(axis=1), damping=0, offset=0.5, sample=20_000)
    return curvature.inverse_factor(mean * len(objective))


def teach(theta: Floats, factor: Floats, features: Floats, labels: Bytes) -> Floats:
    """New parameters that suit the examples. The last is given more weight until it is read right."""
    weight = min(WEIGHT, MOST_WEIGHT / len(features))

    # The parameters are theta + move @ factor. In terms of `move`, the quadratic is just ‖move‖² / 2.
    def measure(retry_weight: float, move: Floats) -> Fit:
        softened = SOFTENING * (theta + move @ factor)
        every = softmax.loss_and_gradient(softened, features, labels)
        last = softmax.loss_and_gradient(softened, features[-1:], labels[-1:])
        loss = (weight * every.loss + retry_weight * last.loss) / SOFTENING
        gradient = (weight * every.gradient + retry_weight * last.gradient) @ factor.T + move
        return Fit(loss + float(np.vdot(move, move)) / 2, loss, every.correct / len(features), gradient)

    move = np.zeros_like(theta)
    for retry_weight in RETRY_WEIGHTS:
        descent = Descent(partial(measure, retry_weight), move)
        for _ in descent.steps(lambda gradient: gradient, tolerance=2e-3, most=MOST_STEPS):
            pass
        move = descent.theta
        taught = theta + move @ factor
        if softmax.softmax(softmax.scores(taught, features[-1:]))[0, labels[-1]] > SURE_ENOUGH:
            break
    return taught
