"""Train, pause, step and stop: one run at a time, with a queue for those that follow."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from digitpad.learn.data import Dataset
from digitpad.learn.recipe import RECIPES, Recipe
from digitpad.learn.run import Status
from digitpad.learn.training import Training
from digitpad.storage import bundled
from digitpad.ui.state.data import Data
from digitpad.ui.state.jobs import Jobs
from digitpad.ui.state.runs import Entry, Runs
from digitpad.ui.state.trainer import Trainer

WATCH_SECONDS = 10
FRAME_MS = 33
# At full speed every frame takes time from the training, and a quick run is best just shown finished.
FULL_SPEED_FRAME_MS, HEAD_START_MS = 200, 500
RECIPE_TITLES = {name: name.replace("-", " ").capitalize() for name in RECIPES}
_RUN_TITLES = RECIPE_TITLES | {"reader": "New reader"}  # its answer stands beside the shipped reader's


class Order(NamedTuple):
    recipe: Recipe
    title: str = ""
    in_lesson: bool = False  # then it trains on MNIST, which the lesson's words are about
    seconds: float = WATCH_SECONDS


class Controls(QObject):
    changed = Signal()
    started = Signal(object)  # the Entry of a new run
    _ended = Signal()
    _order: Order  # that the trainer is carrying out
    _dataset: Dataset

    def __init__(self, runs: Runs, data: Data, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.recipe = RECIPES["classic"]
        self.watching = True  # rather than at full speed
        self.paused = False
        self.active: Entry | None = None
        self._runs, self._data, self._jobs = runs, data, jobs
        self._queue: list[Order] = []
        self._trainer: Trainer | None = None
        self._steps_owed = 0  # asked for before their run had started
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._pull)
        self._ended.connect(self._pull, Qt.ConnectionType.QueuedConnection)
        # Queued, so that a dataset that has just been read is in place.
        jobs.changed.connect(self._start_if_waiting, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._trainer or self._queue)

    def set_recipe(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.changed.emit()

    def set_watching(self, watching: bool) -> None:
        self.watching = watching
        self._direct()

    def set_paused(self, paused: bool) -> None:
        self.paused, self._steps_owed = paused and self.busy, 0
        self._direct()

    def train(self, orders: list[Order] | None = None, paused: bool = False) -> None:
        """Start afresh, by default with the current recipe. A run under way stops, and stays listed."""
        self.stop()
        self._queue, self.paused = orders or [Order(self.recipe)], paused
        self._start_next()

    def step(self) -> None:
        if not self.busy:
            self.train(paused=True)
        elif not self.paused:
            self.set_paused(True)
        self._steps_owed += 1
        if self._runs.moment:
            self._runs.rewind(None)
        self._direct()

    def stop(self) -> None:
        self._queue, self.paused, self._steps_owed = [], False, 0
        if self._trainer:
            self._trainer.stop()
        self._direct()

    def remove(self, entry: Entry) -> None:
        if entry is self.active:
            self.stop()
        self._runs.remove(entry)

    def close(self) -> None:
        self.stop()
        self._timer.stop()
        if self._trainer:
            self._trainer.join(0.5)

    def _start_if_waiting(self) -> None:
        if self._queue and not self._trainer:
            self._start_next()

    def _start_next(self) -> None:
        if self._queue and not self._trainer:
            dataset = self._data.mnist if self._queue[0].in_lesson else self._data.wanted
            if dataset:  # or else it is still loading
                order = self._order = self._queue.pop(0)
                self._dataset = dataset
                self._trainer = Trainer(
                    lambda: Training(order.recipe, dataset, bundled.skeletons()), self._ended.emit
                )
                self._direct()
                self._trainer.start()
        self.changed.emit()

    def _direct(self) -> None:
        if trainer := self._trainer:
            trainer.direct(
                paused=self.paused and not trainer.stopping, seconds=self._order.seconds * self.watching
            )
            while self._steps_owed and not trainer.stopping:
                self._steps_owed -= 1
                trainer.allow_step()
            if self.watching or self.paused or trainer.stopping:
                self._timer.start(FRAME_MS)
            else:
                self._timer.start(FULL_SPEED_FRAME_MS if self.active else HEAD_START_MS)
        self.changed.emit()

    def _pull(self) -> None:
        if not (trainer := self._trainer):
            return
        # Read in this order, so that a last snapshot is never missed.
        ended, waiting, run = trainer.ended, trainer.waiting, trainer.latest
        if run and trainer.error:
            run = replace(run, status=Status.STOPPED)
        if run and self.active:
            self._runs.update(self.active, run)
        elif run:
            title = self._order.title or _RUN_TITLES.get(run.recipe.name, run.recipe.name)
            self.active = self._runs.add(run, title, self._dataset.parts[1], clearest=self._order.in_lesson)
            self._timer.setInterval(min(self._timer.interval(), FULL_SPEED_FRAME_MS))
            self.started.emit(self.active)
        if waiting or ended:
            self._timer.stop()
        if ended:
            trainer.join()
            self._trainer = self.active = None
            self.paused &= bool(self._queue)
            if trainer.error:
                self._jobs.report(trainer.error)
            elif run and run.note and not self._order.in_lesson:
                self._jobs.told.emit(run.note)
            self._start_next()
