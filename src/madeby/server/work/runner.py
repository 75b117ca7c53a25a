"""Supervise worker processes. Embedded workers and Celery both run their jobs through this."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

from sqlalchemy.exc import SQLAlchemyError

from madeby.errors import InputError, MadebyError, UsageError
from madeby.isolation import CrashError, Worker
from madeby.report import Report
from madeby.server.logs import log
from madeby.server.schemas import ScannerOptions
from madeby.server.settings import ServerSettings
from madeby.server.store import queue
from madeby.server.store.database import Database
from madeby.server.work import scanning

Result = TypeVar("Result")

# A worker also dies through no fault of its input, so one death proves nothing.
MAX_JOB_ATTEMPTS = 5
_SCAN_ATTEMPTS = 2
_RETRY_SECONDS = 15
_CRASHED = "This input crashed its worker each time it was tried."
_FAULT = "This input caused an error in madeby; the server's log shows where."


class Runner:
    """Each calling thread gets a worker process to itself for the length of the call."""

    def __init__(self, settings: ServerSettings, database: Database) -> None:
        self.stopping = threading.Event()
        self._settings = settings
        self._database = database
        self._lock = threading.Lock()
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []

    def call(self, function: Callable[..., Result], *args: Any) -> Result:
        """Run `function` in a process of its own, whose memory is given back afterwards."""
        with self._borrowed() as worker:
            try:
                return self._call(worker, function, *args)
            finally:
                worker.close()

    def scan(self, options: ScannerOptions, name: str, content: str | bytes) -> Report:
        with self._borrowed() as worker:
            for _ in range(_SCAN_ATTEMPTS):
                try:
                    arguments = (self._settings, options, name, content)
                    return self._call(worker, scanning.scan_one, *arguments)
                except CrashError:
                    log.warning("A worker died during a scan.")
                except (InputError, scanning.FaultError) as error:
                    return _failure(name, error)
        return Report.failed(name, _CRASHED)

    def run_next_job(self, call_for_help: Callable[[], None]) -> bool:
        """False when there is nothing to do for now."""
        try:
            job = None if self.stopping.is_set() else queue.claim(self._database)
            if job is None:
                return False
            call_for_help()
            return self._run(job)
        except SQLAlchemyError as error:
            log.warning("The database failed a worker (%s).", type(error).__name__)
            return False

    def stop(self) -> None:
        """Kill the workers. Jobs that they were running go back in line."""
        with self._lock:
            self.stopping.set()
        for worker in self._workers:
            worker.close()

    def _run(self, job: queue.Job) -> bool:
        if job.attempts > MAX_JOB_ATTEMPTS:
            queue.finish(self._database, job, Report.failed(job.name, _CRASHED))
            return True
        try:
            with self._borrowed() as worker, self._lease_kept(job, worker):
                self._call(worker, scanning.run_job, self._settings, job)
        except CrashError:
            log.warning("A worker ended during job %s, attempt %d.", job.id, job.attempts)
            queue.release(self._database, job, blame=True)
        except (InputError, UsageError, scanning.FaultError) as error:
            queue.finish(self._database, job, _failure(job.name, error))
        except _StoppingError:
            queue.release(self._database, job, blame=False)
        except MadebyError as error:
            waiting = str(error)
            queue.release(self._database, job, blame=False, seconds=_RETRY_SECONDS, waiting=waiting)
            return False
        return True

    def _call(self, worker: Worker, function: Callable[..., Result], *args: Any) -> Result:
        if self.stopping.is_set():
            raise _StoppingError
        try:
            seconds = self._settings.scan_seconds
            return cast(Result, worker.call(scanning.guarded, function, *args, seconds=seconds))
        except CrashError:
            if self.stopping.is_set():
                raise _StoppingError from None
            raise

    @contextmanager
    def _borrowed(self) -> Iterator[Worker]:
        # Last in, first out: one user at a time keeps one process warm and starts no others.
        with self._lock:
            if not self._idle:
                self._workers.append(Worker())
                self._idle.append(self._workers[-1])
            worker = self._idle.pop()
        try:
            yield worker
        finally:
            self._idle.append(worker)

    @contextmanager
    def _lease_kept(self, job: queue.Job, worker: Worker) -> Iterator[None]:
        done = threading.Event()

        def keep() -> None:
            while not done.wait(queue.LEASE_SECONDS / 4):
                with suppress(SQLAlchemyError):
                    if not queue.renew(self._database, job) and not done.is_set():
                        worker.close()

        keeper = threading.Thread(target=keep, daemon=True)
        keeper.start()
        try:
            yield
        finally:
            done.set()
            keeper.join()


class _StoppingError(MadebyError):
    def __str__(self) -> str:
        return "The server is stopping."


def _failure(name: str, error: MadebyError) -> Report:
    if isinstance(error, scanning.FaultError):
        log.error("A scan failed with %s", error)
        return Report.failed(name, _FAULT)
    return Report.failed(name, str(error))
