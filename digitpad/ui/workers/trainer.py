"""The worker thread that trains one run."""

import math
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from digitpad.common.parallel import CORES, thread_limit
from digitpad.training.run import Run
from digitpad.training.step_report import StepReport
from digitpad.training.training import Training

GAP = 0.001  # seconds between steps in which the window has Python's global lock to itself
SLACK = 0.01  # seconds; a shorter sleep is not worth taking
MOST_CATCHING_UP = 0.05  # seconds, after a pause or a slow step


class Snapshot(NamedTuple):
    run: Run
    last_step: StepReport | None


class Trainer(threading.Thread):
    """It replaces `latest`, which the window reads when it is ready: a signal for each step is far slower."""

    def __init__(self, prepare: Callable[[], Training], on_end: Callable[[], None]) -> None:
        super().__init__(name="digitpad trainer", daemon=True)
        self.latest: Snapshot | None = None
        self.snapshot_seconds = 0.0  # the least time between two
        self.spare_a_core = False  # for something more urgent, such as a moving pen
        self.error: Exception | None = None
        self.waiting = False  # paused, and has come to rest
        self.stopping = self.ended = False
        self._prepare, self._on_end = prepare, on_end
        self._orders = threading.Condition()
        self._step, self._last_allowed_step, self._seconds = 0, math.inf, 0.0

    def direct(self, *, paused: bool, seconds: float) -> None:
        """Pause or go on. `seconds` is how long the whole run should take; 0 is full speed."""
        with self._orders:
            self._seconds = seconds
            if not paused or self._last_allowed_step == math.inf:
                self._last_allowed_step = self._step if paused else math.inf
            self._wake()

    def allow_steps(self, count: int) -> None:
        with self._orders:
            self._last_allowed_step = max(self._last_allowed_step, self._step) + count
            self._wake()

    def stop(self) -> None:
        with self._orders:
            self.stopping = True
            self._wake()

    def run(self) -> None:
        try:
            self._train(self._prepare())
        except Exception as error:
            self.error = error
        self.ended = True
        if not self.stopping:  # or there may no longer be a window to tell
            self._on_end()

    def _train(self, training: Training) -> None:
        step_due, last_snapshot = time.monotonic(), -math.inf
        for _ in training.advance():
            now = time.monotonic()
            thread_limit.set(max(1, CORES - self.spare_a_core))
            stepped, self._step = training.step > self._step, training.step
            if stepped and self._seconds:
                step_due = max(step_due, now - MOST_CATCHING_UP) + self._seconds * _share_of_time(training)
            with self._orders:
                must_wait = self._is_paused or self._is_early(step_due)
            if must_wait or training.ended or now > last_snapshot + self.snapshot_seconds:
                self.latest, last_snapshot = Snapshot(training.snapshot(), training.step_report()), now
            if must_wait and not training.ended:
                self._wait(step_due)
            elif self.spare_a_core:
                time.sleep(GAP)
            if self.stopping:
                training.stop()

    @property
    def _is_paused(self) -> bool:
        return self._step >= self._last_allowed_step

    def _is_early(self, due: float) -> bool:
        return bool(self._seconds) and self._last_allowed_step == math.inf and due > time.monotonic() + SLACK

    def _wake(self) -> None:
        self.waiting = False
        self._orders.notify()

    def _wait(self, due: float) -> None:
        with self._orders:
            while not self.stopping and (self._is_paused or self._is_early(due)):
                self.waiting = self._is_paused
                self._orders.wait(None if self.waiting else due - time.monotonic())


def _share_of_time(training: Training) -> float:
    """The first steps change the most, so they get the longest. The shares add up to about 1."""
    return 1 / ((training.step + 10) * math.log1p(training.expected_steps / 10))
