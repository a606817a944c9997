"""Work through many files on every core. Processes do it, since reading a picture is mostly Python."""

import os
import signal
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, TypeVar

import cv2

from digitpad.cli import terminal
from digitpad.common.errors import InputError
from digitpad.common.parallel import one_blas_thread, thread_limit

Result = TypeVar("Result")

FEWEST_TO_SHARE = 8  # files; a new process takes a while to start
MOST_WORKERS = 16  # each holds a picture in memory
MOST_AT_ONCE = 16  # files that a process is handed

_work: Callable[[str], Any]  # in a worker process


def for_each(work: Callable[[str], Result], files: list[str]) -> Iterator[tuple[str, Result | InputError]]:
    """Each file with its result or its error, in order."""
    workers = min(os.cpu_count() or 1, MOST_WORKERS, len(files) // FEWEST_TO_SHARE * 2)
    with ExitStack() as stack:
        advance = stack.enter_context(terminal.progress_bar("Reading", beside_output=True))
        results: Iterator[Result | InputError] = map(partial(_attempt, work), files)
        if workers > 1:
            results = stack.enter_context(closing(_in_processes(work, files, workers)))
        else:
            stack.enter_context(one_blas_thread())
        for index, (file, result) in enumerate(zip(files, results, strict=True)):
            advance(index / len(files))
            yield file, result


def _in_processes(
    work: Callable[[str], Result], files: list[str], workers: int
) -> Generator[Result | InputError, None, None]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor  # they are slow to import

    at_once = min(MOST_AT_ONCE, 1 + len(files) // (8 * workers))
    try:
        with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work,)) as pool:
            yield from pool.map(_attempt_in_worker, files, chunksize=at_once)
    except (BrokenProcessPool, OSError) as error:
        raise InputError(f"a worker process failed, perhaps for lack of memory ({error})") from None


def _attempt(work: Callable[[str], Result], file: str) -> Result | InputError:
    try:
        return work(file)
    except InputError as error:
        return InputError(str(error))  # the plain kind, which can pass between processes


def _start_worker(work: Callable[[str], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the main process's to handle
    cv2.setNumThreads(0)
    thread_limit.set(1)
    one_blas_thread()


def _attempt_in_worker(file: str) -> Any:
    return _attempt(_work, file)
