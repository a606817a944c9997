"""The one training loop, shared by every optimiser, the window, the command line and Python."""

import math
from collections.abc import Generator, Iterator, Sequence

import numpy as np

from digitpad.basics import DIGITS, Floats
from digitpad.ink.styles import Skeleton
from digitpad.learn.data import Dataset, Digits
from digitpad.learn.early_stopping import EarlyStopping
from digitpad.learn.examples import feature_rows, invented_digits
from digitpad.learn.history import Checkpoint, Curve, smoothed, thinned
from digitpad.learn.model import Model
from digitpad.learn.objective import Objective, for_bytes
from digitpad.learn.optimisers import OPTIMISERS
from digitpad.learn.optimisers.step import Step
from digitpad.learn.parallel import one_blas_thread
from digitpad.learn.recipe import Recipe
from digitpad.learn.run import DataRecord, Run, Status
from digitpad.learn.stopwatch import Stopwatch

LARGEST_WEIGHT = 1e4  # healthy weights stay near 1
CHECKPOINTS_PER_RUN = 25  # evenly spread; the quick early changes get more


class Training:
    """Iterate over it to train: it yields an immutable `Run` after every step, and a last, ended one."""

    examples: Objective  # the features and labels that it trains on, once they are prepared
    _held_out: Objective
    _tested: Objective

    def __init__(self, recipe: Recipe, dataset: Dataset, skeletons: Sequence[Skeleton]) -> None:
        self._recipe, self._skeletons = recipe, skeletons
        self._train, self._validation = dataset.divide(recipe)
        self._test = dataset.parts[1]
        self._data = DataRecord(
            dataset.name, dataset.path, len(self._train), len(self._validation), len(self._test)
        )
        self._seen = self._train.fingerprints()
        self._rng = np.random.default_rng(recipe.seed)

        self._status, self._note, self._stop_asked = Status.PREPARING, "", False
        self._model = Model.blank(recipe.features)
        self._step, self._planned_steps, self._epochs = 0, 1, 0.0
        self._objective: float | None = None
        self._clock, self._curve = Stopwatch(), Curve()
        self._checkpoints: tuple[Checkpoint, ...] = ()
        self._stopping: EarlyStopping | None = None

    def stop(self) -> None:
        """End after the step under way. Any thread may call this."""
        self._stop_asked = True

    def __iter__(self) -> Iterator[Run]:
        with one_blas_thread():
            yield self._snapshot()
            for _ in self._work():
                yield self._snapshot()
                if self._stop_asked:
                    self._status = Status.STOPPED
                    break
            yield self._finish()

    def _work(self) -> Iterator[None]:
        recipe = self._recipe
        self.examples = objective = yield from self._clock.time(self._training_objective())
        self._held_out = yield from self._scorer(self._validation or self._test)
        self._tested = (yield from self._scorer(self._test)) if self._validation else self._held_out
        self._planned_steps = recipe.planned_steps(len(objective))
        if recipe.early_stopping:
            self._stopping = EarlyStopping(recipe.steps_per_epoch(len(objective)))
        self._status = Status.TRAINING
        self._checkpoint()

        steps = OPTIMISERS[recipe.optimiser].steps(objective, self._model.theta, recipe, self._rng)
        while not self._has_run_its_length():
            began = self._clock.seconds
            try:
                with self._clock:
                    step = next(steps)
            except StopIteration:
                break  # the optimiser has converged
            if step:
                if not abs(step.theta).max() < LARGEST_WEIGHT:  # written so that NaN counts too
                    self._status, self._note = Status.DIVERGED, self._why_diverged(objective)
                    return
                self._record(step, began)
            yield
        self._status, self._note = Status.FINISHED, self._warning()

    def _training_objective(self) -> Generator[None, None, Objective]:
        parts = [self._train]
        if invented := round(self._recipe.styles * len(self._train)):
            parts.append((yield from invented_digits(self._skeletons, invented, self._rng)))
        rows = yield from feature_rows(self._model.feature_map, *parts)
        labels = np.concatenate([part.labels for part in parts])
        return Objective(rows, labels, self._recipe.l2, self._recipe.divisor)

    def _scorer(self, digits: Digits) -> Generator[None, None, Objective]:
        return Objective((yield from feature_rows(self._model.feature_map, digits)), digits.labels)

    def _record(self, step: Step, began: float) -> None:
        before = self._step, self._epochs, began
        self._step += 1
        self._epochs, self._objective = step.epochs, step.fit.objective
        self._model = Model(self._for_divisor_255(step.theta), self._recipe.features)
        after = self._step, self._epochs, self._clock.seconds
        self._curve.add(*(before if step.fit_came_first else after), step.fit.loss, step.fit.accuracy)
        last = self._checkpoints[-1].step
        if self._stopping and self._stopping.is_due(self._step):
            with self._clock:  # this score steers the training, so it is part of its cost
                self._stopping.judge(self._checkpoint())
        elif self._step - last >= min(last / 3, self._expected_steps() / CHECKPOINTS_PER_RUN):
            self._checkpoint()

    def _checkpoint(self) -> Checkpoint:
        score = self._held_out.score(self._model.theta)
        checkpoint = Checkpoint(self._step, self._epochs, self._clock.seconds, *score, self._model)
        best = self._stopping.best if self._stopping else None
        self._checkpoints = thinned((*self._checkpoints, checkpoint), keep=best)
        return checkpoint

    def _finish(self) -> Run:
        if not self._checkpoints:  # stopped while preparing
            return self._snapshot()
        if self._checkpoints[-1].step < self._step:
            self._checkpoint()
        if self._stopping and self._stopping.best:
            self._model = self._stopping.best.model
        _, accuracy = self._tested.score(self._model.theta)
        return self._snapshot(None if math.isnan(accuracy) else accuracy)

    def _snapshot(self, test_accuracy: float | None = None) -> Run:
        stopping = self._stopping
        return Run(
            recipe=self._recipe,
            data=self._data,
            model=self._model,
            status=self._status,
            curve=self._curve.points,
            checkpoints=self._checkpoints,
            seen=self._seen,
            step=self._step,
            expected_steps=self._expected_steps(),
            epochs=self._epochs,
            train_seconds=self._clock.seconds,
            objective=self._objective,
            best_step=stopping.best.step if stopping and stopping.best else None,
            patience=stopping.last_step if stopping else None,
            test_accuracy=test_accuracy,
            note=self._note,
        )

    def _has_run_its_length(self) -> bool:
        done = self._epochs if self._recipe.unit == "epochs" else self._step
        return done >= self._recipe.length or bool(self._stopping and self._step >= self._stopping.last_step)

    def _expected_steps(self) -> int:
        return min(self._planned_steps, self._stopping.last_step) if self._stopping else self._planned_steps

    def _for_divisor_255(self, theta: Floats) -> Floats:
        """Every model takes bytes divided by 255, whatever its recipe trained with."""
        return theta if self._recipe.divisor == 255 else for_bytes(theta, self._recipe.divisor / 255)

    def _why_diverged(self, objective: Objective) -> str:
        rate = self._recipe.learning_rate
        cause = "for this L2 penalty" if rate * objective.penalty > 2 else "for this data"
        return (
            f"The weights blew up at step {self._step + 1:,}: a learning rate of {rate:g} is too large "
            f"{cause}. The model is the last one before that."
        )

    def _warning(self) -> str:
        losses = smoothed(self._curve.points["loss"])
        if len(losses) > 20 and losses[-1] > 1.05 * math.log(DIGITS):  # ln 10 is the loss of a blind guess
            return "The loss ended higher than it began: the steps overshoot. Try a smaller learning rate."
        return ""
