"""Work on blocks of examples, on every core."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 4)  # more threads only queue for Python's global lock
spare_a_core = threading.Event()  # set while something more urgent, such as a moving pen, needs one

_libraries = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    """Our blocks are too small for BLAS's own threads, which also crawl when a core is busy."""
    limit: AbstractContextManager[Any] = _libraries().limit(limits=1, user_api="blas")
    return limit


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` applied to each item. Results keep their order, so sums do not depend on timing."""
    if len(items) < 2:
        return [work(item) for item in items]
    waiting = enumerate(items)
    results: dict[int, Result] = {}

    # Each thread helps itself: `pool.map` would wake this one after every item, at a tenth more time.
    def drain() -> None:
        for index, item in waiting:
            results[index] = work(item)

    with one_blas_thread(), ThreadPoolExecutor(CORES) as pool:
        helpers = [pool.submit(drain) for _ in range(CORES - 1 - spare_a_core.is_set())]
        drain()
        for helper in helpers:
            helper.result()
    return [results[index] for index in range(len(items))]
