"""One step of training, taken apart so that it can be shown."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.model import blockwise
from digitpad.model.model import Model
from digitpad.model.softmax import softmax
from digitpad.training.optimisers.step import Step
from digitpad.training.preparation import TrainingSet
from digitpad.training.recipe import Recipe

MOST_SHOWN = 100  # images of a batch


@dataclass(frozen=True, eq=False)
class StepReport:
    """The step that an optimiser yielded, and the examples that it used. Nothing is computed until asked for.

    Arrays that are shaped like theta are in the model's units, whatever the recipe's divisor.
    """

    number: int
    step: Step
    examples: TrainingSet
    recipe: Recipe
    model: Model  # for its classes and features

    @cached_property
    def batch(self) -> Array:
        indices: Array = np.arange(len(self.examples.objective))[self.step.batch]
        return indices

    @cached_property
    def images(self) -> Bytes:
        return self.examples.images(self.batch[:MOST_SHOWN])

    @cached_property
    def labels(self) -> Array:
        labels: Array = self.examples.objective.labels[self.batch[:MOST_SHOWN]]
        return labels

    @cached_property
    def probabilities(self) -> Floats:
        """(images, classes), by the weights before the step."""
        return softmax(blockwise.scores(self.step.before, self._rows, self.recipe.divisor))

    @cached_property
    def errors(self) -> Floats:
        """Probability minus truth."""
        errors: Floats = self.probabilities - np.eye(len(self.model.classes), dtype=np.float32)[self.labels]
        return errors

    @property
    def follows_gradient(self) -> bool:
        """Whether the change is just the gradient times the learning rate."""
        return self.recipe.uses("learning_rate")

    @cached_property
    def change(self) -> Floats:
        return self._in_model_units(self.step.after - self.step.before)

    @cached_property
    def gradient(self) -> Floats:
        return self._in_model_units(self.step.fit.gradient)

    def share(self, index: int) -> Floats:
        """One image's part of the gradient: its errors times its features, over the size of the batch."""
        features = np.append(self._rows[index] / self.recipe.divisor, 1)
        return self._in_model_units(np.outer(self.errors[index], features) / len(self.batch))

    @cached_property
    def _rows(self) -> Array:
        return np.asarray(self.examples.objective.rows[self.batch[:MOST_SHOWN]])

    def _in_model_units(self, theta: Floats) -> Floats:
        return blockwise.divide_weights(theta, self.recipe.divisor / 255)
