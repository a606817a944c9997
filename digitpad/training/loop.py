"""The training loop: take a step, record it, and decide whether to go on.

An optimiser, such as `optimisers/sgd.py`, makes the steps from the gradient in `model/softmax.py`.
"""

from collections.abc import Generator

from digitpad.training.early_stopping import EarlyStopping
from digitpad.training.history import History
from digitpad.training.optimisers.step import Steps
from digitpad.training.recipe import Recipe
from digitpad.training.run import Status

LARGEST_WEIGHT = 1e4  # healthy weights stay near 1


def train(
    steps: Steps, history: History, recipe: Recipe, early_stopping: EarlyStopping | None
) -> Generator[None, None, Status]:
    """Yields after each step, so that the caller can look, pause or stop. Returns how it ended."""
    for step in steps:
        if step is None:
            yield  # the optimiser is still working on it
            continue
        if not abs(step.after).max() < LARGEST_WEIGHT:  # written so that NaN counts too
            return Status.DIVERGED
        history.record(step)
        out_of_patience = early_stopping is not None and early_stopping.is_out_of_patience()
        yield

        done = history.epochs if recipe.unit == "epochs" else history.step
        if done >= recipe.length or out_of_patience:
            break
    return Status.FINISHED
