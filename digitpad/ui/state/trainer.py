"""The worker thread that trains one run."""

import math
import threading
import time
from collections.abc import Callable

from digitpad.learn.run import Run
from digitpad.learn.training import Training


class Trainer(threading.Thread):
    """It replaces `latest`, which the window reads when it is ready: a signal a step is far slower."""

    def __init__(self, prepare: Callable[[], Training], on_end: Callable[[], None]) -> None:
        super().__init__(name="digitpad trainer", daemon=True)
        self.latest: Run | None = None
        self.error: Exception | None = None
        self.waiting = False  # paused, and has come to rest
        self.ended = False
        self._prepare, self._on_end = prepare, on_end
        self._orders = threading.Condition()
        self._seconds, self._last_allowed_step, self.stopping = 0.0, math.inf, False

    def direct(self, *, paused: bool, seconds: float) -> None:
        """Pause or go on. `seconds` is how long the whole run should take; 0 is full speed."""
        with self._orders:
            self._seconds = seconds
            if not paused or self._last_allowed_step == math.inf:
                self._last_allowed_step = self._step if paused else math.inf
            self._wake()

    def allow_step(self) -> None:
        with self._orders:
            self._last_allowed_step = max(self._last_allowed_step, self._step) + 1
            self._wake()

    def stop(self) -> None:
        with self._orders:
            self.stopping = True
            self._wake()

    def run(self) -> None:
        try:
            training, due = self._prepare(), time.monotonic()
            for run in training:
                stepped, self.latest = run.step > self._step, run
                if stepped and self._seconds:
                    due = max(due, time.monotonic() - 0.05) + self._seconds * _share_of_time(run)
                if not run.ended:
                    self._wait(due)
                if self.stopping:
                    training.stop()
        except Exception as error:
            self.error = error
        self.ended = True
        if not self.stopping:  # or there may no longer be a window to tell
            self._on_end()

    @property
    def _step(self) -> int:
        return self.latest.step if self.latest else 0

    def _wake(self) -> None:
        self.waiting = False
        self._orders.notify()

    def _wait(self, due: float) -> None:
        with self._orders:
            while not self.stopping:
                if self._step >= self._last_allowed_step:
                    self.waiting = True
                    self._orders.wait()
                elif self._seconds and self._last_allowed_step == math.inf and due > time.monotonic() + 0.01:
                    self._orders.wait(due - time.monotonic())
                else:
                    return


def _share_of_time(run: Run) -> float:
    """The first steps change the most, so they get the longest. The shares add up to about 1."""
    return 1 / ((run.step + 10) * math.log1p(run.expected_steps / 10))
