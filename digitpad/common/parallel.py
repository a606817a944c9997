"""Run a function on many items, on every core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import OpenBLASController, ThreadpoolController, register

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 4)  # more threads only queue for Python's global lock

# How many threads `in_parallel` may use when it is called from the current thread.
thread_limit = ContextVar("thread_limit", default=CORES)


class _WindowsOpenBlas(OpenBLASController):  # type: ignore[misc]
    """threadpoolctl 3.8 does not know the name that numpy 2.6 gives its BLAS on Windows."""

    filename_prefixes = ("scipy_openblas",)


@cache
def _blas() -> ThreadpoolController:
    register(_WindowsOpenBlas)
    return ThreadpoolController().select(user_api="blas")


def one_blas_thread() -> AbstractContextManager[Any]:
    """Our blocks are too small for BLAS's own threads, which are also slow when a core is busy."""
    if all(library.num_threads == 1 for library in _blas().lib_controllers):
        return nullcontext()  # setting the limit again is slow
    limit: AbstractContextManager[Any] = _blas().limit(limits=1)
    return limit


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` applied to each item. Results keep their order, so sums do not depend on timing."""
    threads = min(thread_limit.get(), len(items))
    if threads < 2:
        return [work(item) for item in items]
    waiting = enumerate(items)
    results: dict[int, Result] = {}

    # Each thread takes its own next item: `pool.map` would wake this thread after each, a tenth slower.
    def work_through_items() -> None:
        previous = thread_limit.set(1)  # every core is in use, so `work` must not start more threads
        try:
            for index, item in waiting:
                results[index] = work(item)
        finally:
            thread_limit.reset(previous)

    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        helpers = [pool.submit(work_through_items) for _ in range(threads - 1)]
        work_through_items()
        for helper in helpers:
            helper.result()
    return [results[index] for index in range(len(items))]


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """Start some work on one other core. Its thread ends when the work does."""
    pool = ThreadPoolExecutor(1, initializer=thread_limit.set, initargs=(1,))
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future
