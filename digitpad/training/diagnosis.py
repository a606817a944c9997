"""What to tell the user about a run that went wrong."""

import math

from digitpad.common.arrays import Array
from digitpad.model.objective import Objective
from digitpad.training.curve import smoothed
from digitpad.training.run import Status, Summary

FEWEST_STEPS = 20  # a shorter run's loss says little
OVERSHOOT = 1.05  # times the loss of a blind guess


def diagnose(run: Summary, curve: Array, objective: Objective, classes: int) -> str:
    """A sentence or two, or nothing if all is well."""
    if run.status is Status.DIVERGED:
        rate = run.recipe.learning_rate
        cause = "for this L2 penalty" if rate * objective.penalty > 2 else "for this data"
        return (
            f"The weights blew up at step {run.step + 1:,}: a learning rate of {rate:g} is too large "
            f"{cause}. The model is the last one before that."
        )
    blind_guess = math.log(classes)
    ended_higher = len(curve) > FEWEST_STEPS and smoothed(curve["loss"])[-1] > OVERSHOOT * blind_guess
    if run.status is Status.FINISHED and ended_higher:
        return "The loss ended higher than it began: the steps overshoot. Try a smaller learning rate."
    return ""
