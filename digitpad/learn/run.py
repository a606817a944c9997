"""A run: one training's recipe, history and model, as they stand at one moment."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from digitpad.basics import Array
from digitpad.learn.history import Checkpoint
from digitpad.learn.model import Model
from digitpad.learn.recipe import Recipe


class Status(StrEnum):
    PREPARING = "preparing"
    TRAINING = "training"
    FINISHED = "finished"
    STOPPED = "stopped"
    DIVERGED = "diverged"


class DataRecord(NamedTuple):
    name: str
    path: str
    train_count: int
    validation_count: int
    test_count: int


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    recipe: Recipe
    data: DataRecord
    model: Model
    status: Status
    curve: Array  # training loss and accuracy, as `history.POINT`s
    checkpoints: tuple[Checkpoint, ...]
    seen: Array  # fingerprints of the training images
    step: int = 0
    expected_steps: int = 1
    epochs: float = 0.0
    train_seconds: float = 0.0  # computing alone: no pauses, and no scoring that only feeds the plots
    objective: float | None = None  # on the examples of the last step
    best_step: int | None = None  # early stopping's best model
    patience: int | None = None  # the step at which early stopping gives up
    test_accuracy: float | None = None
    note: str = ""  # why it ended as it did, when that needs saying
    title: str = ""  # given by the user

    def __repr__(self) -> str:
        return (
            f"<Run {self.recipe.name}: {self.status} at step {self.step}, test accuracy {self.test_accuracy}>"
        )

    @property
    def ended(self) -> bool:
        return self.status not in (Status.PREPARING, Status.TRAINING)

    @property
    def progress(self) -> float:
        return 1.0 if self.status is Status.FINISHED else min(self.step / self.expected_steps, 0.99)

    @property
    def repeating_recipe(self) -> Recipe:
        """The recipe that gives this model again, even if the run was stopped by hand."""
        cut_short = self.status is Status.STOPPED and self.step
        return self.recipe.with_settings(steps=self.step) if cut_short else self.recipe

    @property
    def noisy(self) -> bool:
        """Whether each step saw only a batch, so that its curve needs smoothing."""
        return self.recipe.batch_for(self.data.train_count) < self.data.train_count

    @property
    def held_out(self) -> str:
        """Which images the checkpoints were scored on."""
        return "validation" if self.data.validation_count else "test"
