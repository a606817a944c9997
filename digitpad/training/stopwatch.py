"""Time that is spent computing, as opposed to waiting."""

import time
from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")


class Stopwatch:
    """The seconds that some generators have run for, without the time that they were suspended."""

    def __init__(self) -> None:
        self._total = 0.0
        self._started: float | None = None

    @property
    def seconds(self) -> float:
        return self._total + (0 if self._started is None else time.perf_counter() - self._started)

    def time(self, work: Generator[None, None, Result]) -> Generator[None, None, Result]:
        while True:
            self._started = time.perf_counter()
            try:
                next(work)
            except StopIteration as finish:
                result: Result = finish.value
                return result
            finally:
                self._total, self._started = self.seconds, None
            yield
