"""What is remembered of a run's past: its curve, and some of its models with their held-out scores."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Array
from digitpad.common.parallel import in_background
from digitpad.model import blockwise
from digitpad.model.model import Model
from digitpad.model.objective import Objective
from digitpad.training.curve import POINT, Curve
from digitpad.training.optimisers.step import Step
from digitpad.training.stopwatch import Stopwatch

CHECKPOINTS_PER_RUN = 25  # evenly spread; the quick early changes get more
MOST_CHECKPOINTS = 120
SCORED_AT_ONCE = 160  # rows of weights


class Checkpoint(NamedTuple):
    """The model at one moment, and its score on held-out images: NaN if there are none."""

    step: int
    epoch: float
    seconds: float
    loss: float
    accuracy: float
    model: Model


class History:
    """Records each step. Checkpoints are scored a few at a time, on a spare core, while training goes on."""

    def __init__(
        self, start: Model, held_out: Objective, clock: Stopwatch, divisor: int, spacing: float
    ) -> None:
        self.curve = Curve()
        self.step, self.epochs = 0, 0.0
        self.last: Step | None = None
        self.checkpoints: tuple[Checkpoint, ...] = ()  # those that are scored so far
        self.protected: Checkpoint | None = None  # it is never thinned out
        self.on_scored: Callable[[Checkpoint], None] = lambda _: None  # called for each one, in order
        self._start, self._held_out, self._clock = start, held_out, clock
        self._divisor, self._spacing = divisor, spacing  # the most steps between checkpoints
        self._seconds = clock.seconds
        self._scoring: Future[list[Checkpoint]] | None = None
        self._unscored: list[Checkpoint] = []
        self._checkpoint_step = -1
        self.add_checkpoint()

    @property
    def model(self) -> Model:
        if self.last is None:
            return self._start
        # Every model takes bytes divided by 255, whatever its recipe trained with.
        return replace(self._start, theta=blockwise.divide_weights(self.last.after, self._divisor / 255))

    def record(self, step: Step) -> None:
        before = self.step, self.epochs, self._seconds
        self.step, self.epochs, self._seconds, self.last = (
            self.step + 1,
            step.epochs,
            self._clock.seconds,
            step,
        )
        if step.fit_after:
            self.curve.add(
                self.step, self.epochs, self._seconds, step.fit_after.loss, step.fit_after.accuracy
            )
        else:
            self.curve.add(*before, step.fit.loss, step.fit.accuracy)
        if self.step - self._checkpoint_step >= min(self._checkpoint_step / 3, self._spacing):
            self.add_checkpoint()

    def add_checkpoint(self) -> None:
        if self._checkpoint_step < self.step:
            self._checkpoint_step = self.step
            self._unscored.append(
                Checkpoint(self.step, self.epochs, self._seconds, np.nan, np.nan, self.model)
            )
        if len(self._unscored) * len(self._start.classes) >= SCORED_AT_ONCE:
            self._wait_for_scoring()
            self._scoring, self._unscored = in_background(partial(self._with_scores, self._unscored)), []

    def finish_scoring(self) -> None:
        """Bring `checkpoints` up to date."""
        latest, self._unscored = self._with_scores(self._unscored), []
        self._wait_for_scoring()
        self._keep(latest)

    def _wait_for_scoring(self) -> None:
        if self._scoring:
            self._keep(self._scoring.result())
            self._scoring = None

    def _keep(self, scored: list[Checkpoint]) -> None:
        for checkpoint in scored:
            self.on_scored(checkpoint)
            self.checkpoints = thinned((*self.checkpoints, checkpoint), keep=self.protected)

    def _with_scores(self, checkpoints: list[Checkpoint]) -> list[Checkpoint]:
        if not (checkpoints and self._held_out):
            return checkpoints
        thetas = [checkpoint.model.theta for checkpoint in checkpoints]
        scores = blockwise.loss_and_accuracy(thetas, self._held_out.rows, self._held_out.labels).tolist()
        return [
            checkpoint._replace(loss=loss, accuracy=accuracy)
            for checkpoint, (loss, accuracy) in zip(checkpoints, scores, strict=True)
        ]


def thinned(checkpoints: tuple[Checkpoint, ...], keep: Checkpoint | None) -> tuple[Checkpoint, ...]:
    """If there are too many, drop the one that leaves the smallest gap. Early gaps count for more."""
    if len(checkpoints) <= MOST_CHECKPOINTS:
        return checkpoints
    places = np.sqrt([checkpoint.step for checkpoint in checkpoints])
    gaps = np.where(
        [checkpoint is keep for checkpoint in checkpoints[1:-1]], np.inf, places[2:] - places[:-2]
    )
    drop = int(gaps.argmin()) + 1
    return checkpoints[:drop] + checkpoints[drop + 1 :]


def as_points(checkpoints: tuple[Checkpoint, ...]) -> Array:
    return np.array([checkpoint[:-1] for checkpoint in checkpoints], POINT)
