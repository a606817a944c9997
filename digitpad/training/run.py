"""A run: one training's recipe, history and model, as they stand at one moment."""

from dataclasses import dataclass
from enum import StrEnum

from digitpad.common.arrays import Array, Bytes
from digitpad.model.model import Model
from digitpad.training.history import Checkpoint
from digitpad.training.recipe import Recipe

BUNDLED_NAME = "MNIST"


class Status(StrEnum):
    PREPARING = "preparing"
    TRAINING = "training"
    FINISHED = "finished"
    STOPPED = "stopped"
    DIVERGED = "diverged"


@dataclass(frozen=True)
class DataRecord:
    """Where a run's data came from, and how much of it there was."""

    name: str
    path: str  # empty for the bundled MNIST, and for data that no file holds
    train_count: int
    validation_count: int
    test_count: int
    labels: tuple[str, ...] = ()  # what the file calls each class, if the model has other names

    @property
    def is_bundled(self) -> bool:
        return self.name == BUNDLED_NAME and not self.path


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Summary:
    """A run without its arrays: enough to list it."""

    recipe: Recipe
    data: DataRecord
    status: Status
    step: int = 0
    expected_steps: int = 1
    epochs: float = 0.0
    train_seconds: float = 0.0  # computing alone: no pauses, and no scoring that it did not wait for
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
        return 1.0 if self.status is Status.FINISHED else min(self.step / max(self.expected_steps, 1), 0.99)

    @property
    def repeating_recipe(self) -> Recipe:
        """The recipe that gives this model again, even if the run was stopped by hand."""
        cut_short = self.status is not Status.FINISHED and self.step
        return self.recipe.with_settings(steps=self.step) if cut_short else self.recipe

    @property
    def noisy(self) -> bool:
        """Whether each step saw only a batch, so that its curve needs smoothing."""
        return self.recipe.batch_for(self.data.train_count) < self.data.train_count

    @property
    def held_out(self) -> str:
        """Which images the checkpoints were scored on."""
        return "validation" if self.data.validation_count else "test"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run(Summary):
    """A run's summary, model and history. It never changes, so that threads can share it."""

    model: Model
    curve: Array  # training loss and accuracy, as `curve.POINT`s
    checkpoints: tuple[Checkpoint, ...]
    seen: Array  # fingerprints of the training images
    averages: Bytes | None = None  # each class's mean image, to draw the model with when its data is not open
