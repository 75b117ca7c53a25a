"""Spread work over the cores without reading the input ahead of need."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from madeby.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return Settings.load().threads or (len(usable) if usable else os.cpu_count() or 1)


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    threads = thread_count()
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def spread(function: Callable[[Item], Result], parts: Sequence[Item]) -> list[Result]:
    """For the parts of one input. All callers share one pool, so a batch adds no threads."""
    if len(parts) == 1:
        return [function(parts[0])]
    return list(_shared_pool(os.getpid()).map(function, parts))


@cache
def _shared_pool(_process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, so it needs a pool of its own."""
    return ThreadPoolExecutor(thread_count())


class _OneBlasThread:
    """Held during scans: NumPy's own threads would spin beside ours, and slow them by a third."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._scans = 0
        self._restore = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._scans:
                self._restore.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
            self._scans += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._scans -= 1
            if not self._scans:
                self._restore.close()


_thread_pools = cache(ThreadpoolController)
one_blas_thread = _OneBlasThread()
