"""Time that is spent computing, as opposed to waiting."""

import time
from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")


class Stopwatch:
    """Counts the time spent inside `with`."""

    seconds = 0.0

    def __enter__(self) -> None:
        self._start = time.perf_counter()

    def __exit__(self, *_: object) -> None:
        self.seconds += time.perf_counter() - self._start

    def time(self, work: Generator[None, None, Result]) -> Generator[None, None, Result]:
        """Run a generator, counting its own time but not what passes while it is suspended."""
        while True:
            try:
                with self:
                    next(work)
            except StopIteration as finish:
                result: Result = finish.value
                return result
            yield
