"""Batch jobs on other machines, through Celery.

A message only says "there is work". Jobs and their content stay in the database, so a broker that
loses or repeats messages loses or repeats no results.
"""

from typing import Any

from celery import Celery, signals
from kombu.exceptions import ChannelError, OperationalError
from redis import RedisError

from madeby.errors import UsageError
from madeby.server.logs import log
from madeby.server.settings import ServerSettings
from madeby.server.store.database import Database
from madeby.server.work.runner import Runner

_QUEUE = "madeby"
_TASK = "madeby.work"
_TIMEOUTS = {"socket_timeout": 5, "socket_connect_timeout": 5, "max_retries": 0}


class Cluster:
    def __init__(self, settings: ServerSettings) -> None:
        broker = settings.broker_url.get_secret_value() if settings.broker_url else ""
        if not broker.startswith(("redis://", "rediss://")):
            raise UsageError("MADEBY_BROKER_URL must be redis://HOST or rediss://HOST.")
        self._settings = settings
        self._celery = Celery("madeby", broker=broker, set_as_current=False)
        self._celery.conf.update(
            task_default_queue=_QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
        )

    def wake(self) -> None:
        """Leave a message, unless one is waiting. Whoever finds work by it leaves the next."""
        try:
            with self._celery.connection_for_write(transport_options=_TIMEOUTS) as connection:
                if not _messages_waiting(connection):
                    self._celery.send_task(_TASK, connection=connection)
        except (OperationalError, ChannelError, RedisError, OSError) as error:
            log.warning("The broker cannot be reached (%s).", type(error).__name__)

    def work(self, database: Database) -> None:
        """Run a Celery worker until it is told to stop."""
        runner = Runner(self._settings, database)

        def work() -> None:
            worked = runner.run_next_job(self.wake)
            while worked:
                worked = runner.run_next_job(lambda: None)

        def stop(**_: Any) -> None:
            runner.stop()

        self._celery.task(name=_TASK, shared=False)(work)
        signals.worker_shutting_down.connect(stop, weak=False)
        # With a receiver here, Celery leaves logging as it is.
        signals.setup_logging.connect(lambda **_: None, weak=False)
        log.info("Waiting for batches, with %d workers.", self._settings.workers)
        self.wake()
        self._celery.worker_main(
            [
                *("--quiet", "worker", "--pool=threads", f"--concurrency={self._settings.workers}"),
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            ]
        )


def _messages_waiting(connection: Any) -> int:
    try:
        return int(connection.SimpleQueue(_QUEUE).qsize())
    except ChannelError:  # Redis keeps no empty list, which Kombu reports as a missing queue.
        return 0
