"""Run a function on many items, on every core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 4)  # more threads only queue for Python's global lock

# How many threads `in_parallel` may use when it is called from the current thread.
thread_limit = ContextVar("thread_limit", default=CORES)

_libraries = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    """Our blocks are too small for BLAS's own threads, which are also slow when a core is busy."""
    limit: AbstractContextManager[Any] = _libraries().limit(limits=1, user_api="blas")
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
