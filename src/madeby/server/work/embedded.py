"""The server's own workers."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from madeby.report import Report
from madeby.server.logs import log
from madeby.server.work.runner import Runner


class Embedded:
    """Single scans and batch jobs stand in one line.

    Batches hold at most one place in it for each worker, so neither kind starves the other.
    """

    def __init__(self, runner: Runner, workers: int) -> None:
        self._runner = runner
        self._line = ThreadPoolExecutor(workers, "worker")
        self._batch_places = threading.Semaphore(workers)

    def submit(self, scan: Callable[[], Report]) -> Future[Report]:
        return self._line.submit(scan)

    def wake(self) -> None:
        if self._batch_places.acquire(blocking=False):
            with suppress(RuntimeError):  # The line has closed.
                self._line.submit(self._take_turn)

    def close(self) -> None:
        self._runner.stop()
        self._line.shutdown(cancel_futures=True)

    def _take_turn(self) -> None:
        worked = False
        try:
            worked = self._runner.run_next_job(self.wake)
        except Exception:
            log.exception("A job could not be run")
        self._batch_places.release()
        if worked:
            self.wake()
