"""Slow work other than training, done off the window's thread."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from digitpad.common.progress import Cancelled, Progress

Result = TypeVar("Result")

CLOSING_SECONDS = 0.4  # a library that is decoding a huge photo cannot be interrupted, and is not waited for


@dataclass(eq=False)
class Job:
    """One piece of work, and how far it has come."""

    key: Hashable
    done: Callable[[Any], object]
    title: str  # shown with its progress, if it has one
    share: float = 0.0
    cancelled: bool = False
    error: BaseException | None = None

    def progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


class _Write:
    """The key of a job that writes. No two are equal, so none replaces another."""


class Jobs(QObject):
    """The jobs that are running, each in a thread of its own."""

    changed = Signal()
    failed = Signal(object)  # an exception
    _ended = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[Hashable, Job] = {}
        self._threads: list[threading.Thread] = []
        self._last_write: threading.Thread | None = None
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        key: Hashable,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        title: str = "",
    ) -> threading.Thread:
        """`done` gets the result on the window's thread, unless a newer job with that key has started."""
        if older := self.running.get(key):
            older.cancelled = True
        job = self.running[key] = Job(key, done, title)
        thread = threading.Thread(target=self._work, args=(job, work), daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        self.changed.emit()
        return thread

    def write(self, work: Callable[[], object], done: Callable[[], object] = lambda: None) -> None:
        """Writes happen in order, and closing the window waits for them all."""
        previous = self._last_write

        def in_turn(_: Progress) -> None:
            if previous:
                previous.join()
            work()

        self._last_write = self.start(_Write(), in_turn, lambda _: done())

    def cancel(self, key: Hashable) -> None:
        if job := self.running.pop(key, None):
            job.cancelled = True
            self.changed.emit()

    def wait_for_writes(self) -> None:
        if self._last_write:
            self._last_write.join()

    @property
    def has_failed_write(self) -> bool:
        """Whether a write has failed, and its error is still on its way to the window."""
        return any(job.error for job in self.running.values() if isinstance(job.key, _Write))

    def close(self) -> None:
        for key in list(self.running):
            self.cancel(key)
        self.wait_for_writes()
        deadline = time.monotonic() + CLOSING_SECONDS
        for thread in self._threads:
            thread.join(deadline - time.monotonic())

    def _work(self, job: Job, work: Callable[[Progress], object]) -> None:
        result = None
        try:
            result = work(job.progress)
        except (Exception, Cancelled) as error:
            job.error = error
        if not job.cancelled:
            self._ended.emit(job, result)

    def _deliver(self, job: Job, result: object) -> None:
        if job.cancelled:
            return  # since it ended
        del self.running[job.key]
        if job.error:
            self.failed.emit(job.error)
        else:
            job.done(result)
        self.changed.emit()
