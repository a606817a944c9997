"""One run under way: it prepares the data, drives the loop, and takes snapshots."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from typing import Any

import numpy as np

from digitpad.common.parallel import one_blas_thread
from digitpad.ink.styles import Skeleton
from digitpad.model import blockwise
from digitpad.model.model import Model
from digitpad.model.objective import Objective
from digitpad.training import loop, preparation
from digitpad.training.curve import POINT
from digitpad.training.data import Dataset
from digitpad.training.diagnosis import diagnose
from digitpad.training.early_stopping import EarlyStopping
from digitpad.training.history import CHECKPOINTS_PER_RUN, History
from digitpad.training.optimisers import OPTIMISERS
from digitpad.training.preparation import TrainingSet
from digitpad.training.recipe import Recipe
from digitpad.training.run import DataRecord, Run, Status, Summary
from digitpad.training.step_report import StepReport
from digitpad.training.stopwatch import Stopwatch


class Training:
    """Iterate over it to train: it yields an immutable `Run` after every step, and a last, ended one."""

    examples: TrainingSet  # once they are prepared
    _test: Objective

    def __init__(self, recipe: Recipe, dataset: Dataset, skeletons: Sequence[Skeleton]) -> None:
        self.recipe, self.dataset, self._skeletons = recipe, dataset, skeletons
        self.status = Status.PREPARING
        self.history: History | None = None
        self._train, self._validation = dataset.divide(recipe)
        self._seen = dataset.digits.fingerprints()[self._train]
        sample = preparation.sample_of(dataset, self._train)
        self._start = preparation.starting_model(dataset, sample, recipe.features)
        self._averages = preparation.class_averages(sample)
        self._early_stopping: EarlyStopping | None = None
        self._clock = Stopwatch()
        self._planned_steps = 1
        self._stop_asked = False

    def __iter__(self) -> Iterator[Run]:
        return (self.snapshot() for _ in self.advance())

    def stop(self) -> None:
        """End after the step under way. Any thread may call this."""
        self._stop_asked = True

    def finish(self) -> Run:
        """Train to the end, without the cost of a snapshot at every step."""
        for _ in self.advance():
            pass
        return self.snapshot()

    def advance(self) -> Iterator[None]:
        """Do the work, yielding at each moment when a snapshot can be taken."""
        with one_blas_thread():
            yield
            for _ in self._work():
                yield
                if self._stop_asked:
                    self.status = Status.STOPPED
                    break
            yield

    @property
    def ended(self) -> bool:
        return self.status not in (Status.PREPARING, Status.TRAINING)

    @property
    def step(self) -> int:
        return self.history.step if self.history else 0

    @property
    def expected_steps(self) -> int:
        stopping = self._early_stopping
        return min(self._planned_steps, stopping.last_step) if stopping else self._planned_steps

    @property
    def progress(self) -> float:
        return min(self.step / self.expected_steps, 0.99)

    def _summary(self) -> Summary:
        counts = len(self._train), len(self._validation), len(self.dataset.test)
        data = DataRecord(self.dataset.name, self.dataset.path, *counts, self.dataset.labels_in_file)
        history, stopping = self.history, self._early_stopping
        if history is None:
            return Summary(recipe=self.recipe, data=data, status=self.status)
        return Summary(
            recipe=self.recipe,
            data=data,
            status=self.status,
            step=history.step,
            expected_steps=self.expected_steps,
            epochs=history.epochs,
            train_seconds=self._clock.seconds,
            objective=(history.last.fit_after or history.last.fit).objective if history.last else None,
            best_step=stopping.best.step if stopping and stopping.best else None,
            patience=stopping.last_step if stopping else None,
        )

    def snapshot(self) -> Run:
        if history := self.history:
            if self.ended:
                history.add_checkpoint()
            history.finish_scoring()
        summary = self._summary()
        facts: dict[str, Any] = vars(summary) | {"seen": self._seen, "averages": self._averages}
        if history is None:
            return Run(**facts, model=self._start, curve=np.empty(0, POINT), checkpoints=())
        model = history.model
        if summary.ended:
            model = history.protected.model if history.protected else model  # early stopping's best
            facts["test_accuracy"] = self._test_accuracy(model)
            facts["note"] = diagnose(
                summary, history.curve.points, self.examples.objective, len(model.classes)
            )
        return Run(**facts, model=model, curve=history.curve.points, checkpoints=history.checkpoints)

    def step_report(self) -> StepReport | None:
        if not (self.history and self.history.last):
            return None
        return StepReport(self.history.step, self.history.last, self.examples, self.recipe, self._start)

    def _work(self) -> Generator[None, None, None]:
        recipe, dataset, rng = self.recipe, self.dataset, np.random.default_rng(self.recipe.seed)
        preparing = preparation.training_set(dataset, self._train, recipe, self._skeletons, rng)
        self.examples = yield from self._clock.time(preparing)
        self._test = yield from preparation.scoring_set(
            dataset.test, np.arange(len(dataset.test)), recipe.features
        )
        validation = yield from preparation.scoring_set(dataset.digits, self._validation, recipe.features)

        objective, optimiser = self.examples.objective, OPTIMISERS[recipe.optimiser]
        self._planned_steps = recipe.planned_steps(len(objective))
        spacing = self._planned_steps / CHECKPOINTS_PER_RUN
        self.history = History(self._start, validation or self._test, self._clock, recipe.divisor, spacing)
        if recipe.early_stopping:
            self._early_stopping = EarlyStopping(self.history, recipe.steps_per_epoch(len(objective)))
        self.status = Status.TRAINING
        yield

        settings = {name: getattr(recipe, name) for name in optimiser.settings}
        steps = optimiser.steps(objective, self._start.theta, rng, **settings)
        self.status = yield from self._clock.time(
            loop.train(steps, self.history, recipe, self._early_stopping)
        )

    def _test_accuracy(self, model: Model) -> float | None:
        if not self._test:
            return None
        answers = blockwise.scores(model.theta, self._test.rows).argmax(axis=1)
        return int(np.count_nonzero(answers == self._test.labels)) / len(answers)
