"""Slow work other than training, done off the window's thread, and the one channel for its errors."""

import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from digitpad.basics import Cancelled, InputError, Progress

Result = TypeVar("Result")


@dataclass(eq=False)
class Job:
    name: str
    done: Callable[[Any], object]
    title: str  # shown with its progress, if it has one
    share: float = 0.0
    cancelled: bool = False

    def progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


class Jobs(QObject):
    changed = Signal()
    told = Signal(str)
    failed = Signal(str)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self, name: str, work: Callable[[Progress], Result], done: Callable[[Result], object], title: str = ""
    ) -> None:
        """`done` gets the result on the window's thread, unless a newer job of that name has started."""
        self.cancel(name)
        job = self.running[name] = Job(name, done, title)
        thread = threading.Thread(target=self._work, args=(job, work), name=f"digitpad {name}", daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        self.changed.emit()

    def write(self, path: str, work: Callable[[], object]) -> None:
        self.start(f"write {path}", lambda _: work(), lambda _: self.told.emit(f"Saved {path}"))

    def cancel(self, name: str) -> None:
        if job := self.running.pop(name, None):
            job.cancelled = True
            self.changed.emit()

    def report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.failed.emit(str(error))
        elif isinstance(error, MemoryError):
            self.failed.emit("There is not enough memory for that.")
        else:
            traceback.print_exception(error)
            self.failed.emit(f"Something went wrong inside digitpad: {type(error).__name__}: {error}")

    def close(self) -> None:
        for name in list(self.running):
            self.cancel(name)
        deadline = time.monotonic() + 0.4  # a library that is decoding a huge photo cannot be interrupted
        for thread in self._threads:
            thread.join(None if thread.name.startswith("digitpad write") else deadline - time.monotonic())

    def _work(self, job: Job, work: Callable[[Progress], object]) -> None:
        result, error = None, None
        try:
            result = work(job.progress)
        except (Exception, Cancelled) as caught:
            error = caught
        if not job.cancelled:
            self._ended.emit(job, result, error)

    def _deliver(self, job: Job, result: object, error: Exception | None) -> None:
        if job.cancelled:
            return  # since it ended
        del self.running[job.name]
        self.changed.emit()
        if error:
            self.report(error)
        else:
            job.done(result)
