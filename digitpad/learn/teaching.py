"""Fit a few new examples without forgetting the old ones.

Near its optimum, the training loss is a bowl whose shape is its curvature. So the bowl can stand in for
all the training images: we minimise the new examples' loss plus the height climbed in the bowl.
"""

from functools import partial

import numpy as np

from digitpad.basics import Bytes, Floats
from digitpad.learn import objective as objectives
from digitpad.learn import softmax
from digitpad.learn.objective import Fit, Objective
from digitpad.learn.optimisers import curvature
from digitpad.learn.optimisers.lbfgs import Descent

WEIGHT = 20.0  # a taught example counts as this many training images
MOST_WEIGHT = 1500.0  # of all of them together, so that a thousand do not drown out the training images
# Fitting scores scaled by this asks for a wide margin, so that examples already read right teach too.
SOFTENING = 0.3
INSISTENCE = (0, 25, 100, 400, 1600, 6400, 25_600)  # extra weights to try on the newest, until it is right
MOST_STEPS = 25


def measure_bowl(objective: Objective, theta: Floats) -> Floats:
    """The inverse root of the summed loss's curvature, averaged over the ten digits."""
    p = softmax.softmax(objectives.scores(theta, objective.rows))
    mean = curvature.estimate(objective, (p * (1 - p)).mean(axis=0), damping=0, offset=0.5, sample=20_000)
    return curvature.inverse_root(mean * len(objective))


def teach(theta: Floats, bowl: Floats, rows: Bytes, labels: Bytes) -> Floats:
    """New parameters that suit the examples, and are sure to get the last of them right."""
    features = rows / np.float32(255)
    weight = min(WEIGHT, MOST_WEIGHT / len(rows))

    # We descend on `move`, in units in which the bowl is round: the parameters are theta + move @ bowl.
    def objective(insistence: float, move: Floats) -> Fit:
        softened = SOFTENING * (theta + move @ bowl)
        every = softmax.loss_and_gradient(softened, features, labels)
        last = softmax.loss_and_gradient(softened, features[-1:], labels[-1:])
        loss = (weight * every.loss + insistence * last.loss) / SOFTENING
        gradient = (weight * every.gradient + insistence * last.gradient) @ bowl.T + move
        return Fit(loss + float(np.vdot(move, move)) / 2, loss, every.correct / len(rows), gradient)

    move = np.zeros_like(theta)
    for insistence in INSISTENCE:
        descent = Descent(partial(objective, insistence), move)
        for _ in descent.steps(lambda gradient: gradient, tolerance=2e-3, most=MOST_STEPS):
            pass
        move = descent.theta
        taught = theta + move @ bowl
        if softmax.softmax(softmax.scores(taught, features[-1:]))[labels[-1], 0] > 0.6:
            break
    return taught
