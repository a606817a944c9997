"""Train, pause, step and stop: one run at a time, with a queue for those that follow."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from digitpad.storage import bundled
from digitpad.training.data import Dataset
from digitpad.training.recipe import RECIPES, Recipe
from digitpad.training.run import Status
from digitpad.ui.state.data import Data
from digitpad.ui.state.messages import Messages
from digitpad.ui.state.runs import Entry, Runs
from digitpad.ui.workers.trainer import Trainer

WATCH_SECONDS = 10
FRAME_MS = 33
# At full speed every frame takes time from the training, and a quick run is best just shown finished.
FULL_SPEED_FRAME_MS, HEAD_START_MS = 200, 500
CLOSING_SECONDS = 10  # the longest that quitting waits for a step to end
RECIPE_TITLES = {name: name.replace("-", " ").capitalize() for name in RECIPES}
_RUN_TITLES = RECIPE_TITLES | {"reader": "New reader"}  # its answer stands beside the shipped reader's


class Order(NamedTuple):
    """A run that is wanted."""

    recipe: Recipe
    title: str = ""
    dataset: Dataset | None = None  # by default, the open one
    seconds: float = WATCH_SECONDS  # when it is watched
    keep: bool = True  # for later launches
    quiet: bool = False  # its note is not shown, since a lesson explains it


class Controls(QObject):
    """The next run's recipe, the run under way, and those that wait."""

    changed = Signal()
    started = Signal(object)  # the Entry of a new run
    worth_keeping = Signal(object)  # the Entry of a run that has ended
    _ended = Signal()

    def __init__(self, runs: Runs, data: Data, messages: Messages) -> None:
        super().__init__(data)
        self.recipe = RECIPES["classic"]
        self.watching = True  # rather than at full speed
        self.paused = False
        self.active: Entry | None = None
        self._runs, self._data, self._messages = runs, data, messages
        self._queue: list[Order] = []
        self._current: tuple[Trainer, Order] | None = None
        self._sparing = False
        self._steps_owed = 0  # asked for before their run had started
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._pull)
        self._ended.connect(self._pull, Qt.ConnectionType.QueuedConnection)
        data.available.connect(self._start_next)

    @property
    def busy(self) -> bool:
        return bool(self._current or self._queue)

    def set_recipe(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.changed.emit()

    def set_watching(self, watching: bool) -> None:
        self.watching = watching
        self._direct()

    def set_paused(self, paused: bool) -> None:
        self.paused, self._steps_owed = paused and self.busy, 0
        self._direct()

    def spare_a_core(self, spare: bool) -> None:
        self._sparing = spare
        if self._current:
            self._current[0].spare_a_core = spare

    def train(self, orders: list[Order] | None = None, pause_at: int = 0) -> None:
        """Start afresh, by default with the current recipe. A run under way stops, and stays listed."""
        self.stop()
        self._queue = orders or [Order(self.recipe)]
        self.paused, self._steps_owed = bool(pause_at), pause_at
        self._start_next()

    def step(self) -> None:
        if not self.busy:
            self.train(pause_at=1)
            return
        if not self.paused:
            self.set_paused(True)
        self._steps_owed += 1
        if self.active in self._runs.entries and (
            self._runs.moment or self._runs.selected is not self.active
        ):
            self._runs.select(self.active)
        self._direct()

    def stop(self) -> None:
        self._queue, self.paused, self._steps_owed = [], False, 0
        if self._current:
            self._current[0].stop()
        self._direct()

    def close(self) -> None:
        self.stop()
        if self._current:
            self._current[0].join(CLOSING_SECONDS)
            self._pull()  # so that the run is kept
        self._timer.stop()

    def _start_next(self) -> None:
        # Without a dataset it is still being read, and `available` will call again.
        if self._queue and not self._current and (dataset := self._queue[0].dataset or self._data.wanted):
            order = self._queue.pop(0)._replace(dataset=dataset)
            trainer = Trainer(partial(bundled.training, order.recipe, dataset), self._ended.emit)
            self._current, trainer.spare_a_core = (trainer, order), self._sparing
            self._direct()
            trainer.start()
        self.changed.emit()

    def _direct(self) -> None:
        """Tell the trainer what is now wanted of it."""
        if self._current:
            trainer, order = self._current
            seconds = order.seconds if self.watching else 0
            trainer.direct(paused=self.paused and not trainer.stopping, seconds=seconds)
            if self._steps_owed and not trainer.stopping:
                trainer.allow_steps(self._steps_owed)
                self._steps_owed = 0
            frame = FRAME_MS if seconds or self.paused or trainer.stopping else FULL_SPEED_FRAME_MS
            trainer.snapshot_seconds = frame / 1000
            self._timer.start(frame if self.active or frame == FRAME_MS else HEAD_START_MS)
        self.changed.emit()

    def _pull(self) -> None:
        """Show the trainer's latest snapshot."""
        if not self._current:
            return
        trainer, order = self._current
        # Read in this order, so that a last snapshot is never missed.
        ended, waiting, latest = trainer.ended, trainer.waiting, trainer.latest
        if latest:
            run = replace(latest.run, status=Status.STOPPED) if trainer.error else latest.run
            if not self.active:
                title = order.title or _RUN_TITLES.get(run.recipe.name, run.recipe.name)
                self.active = self._runs.add(run, title, order.dataset.test if order.dataset else None)
                self._timer.setInterval(min(self._timer.interval(), FULL_SPEED_FRAME_MS))
                self.started.emit(self.active)
            self._runs.update(self.active, run, latest.last_step)
        if waiting or ended:
            self._timer.stop()
        if ended:
            self._finish(trainer, order)

    def _finish(self, trainer: Trainer, order: Order) -> None:
        trainer.join()
        entry, self.active, self._current = self.active, None, None
        self.paused = self.paused and bool(self._queue)
        if entry and order.keep:
            self.worth_keeping.emit(entry)
        if trainer.error:
            self._messages.report(trainer.error)
        elif entry and entry.run.note and not order.quiet:
            self._messages.told.emit(f"{entry.title}: {entry.run.note}")
        self._start_next()
