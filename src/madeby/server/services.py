"""What one running server holds, and its background chores."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request

from madeby.server.downloads import Downloads
from madeby.server.limits import MAX_BATCH_UPLOADS_AT_ONCE
from madeby.server.logs import log
from madeby.server.metrics import Metrics
from madeby.server.problems import unavailable
from madeby.server.settings import ServerSettings
from madeby.server.store import history, queue
from madeby.server.store.database import Database
from madeby.server.work.embedded import Embedded
from madeby.server.work.runner import Runner

_WAKE_SECONDS = 1
_TIDY_SECONDS = 10


class Places:
    """Admits a fixed number of requests at once. For use on the event loop only."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.taken = 0

    @contextmanager
    def take(self) -> Iterator[None]:
        if self.taken >= self._size:
            raise unavailable("The server is busy. Try again in a moment.")
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1


class Services:
    def __init__(self, settings: ServerSettings, database: Database) -> None:
        self.settings = settings
        self.database = database
        self.runner = Runner(settings, database)
        self.workers = Embedded(self.runner, settings.workers)
        self.downloads = Downloads(self.runner)
        self.scan_places = Places(settings.workers + settings.queue)
        self.batch_places = Places(MAX_BATCH_UPLOADS_AT_ONCE)
        self.metrics = Metrics()
        self.wake: Callable[[], None] = self.workers.wake
        if settings.broker_url:
            from madeby.server.work.cluster import Cluster

            self.wake = Cluster(settings).wake

    @contextmanager
    def running(self) -> Iterator[None]:
        for chore, seconds in ((self._wake_if_needed, _WAKE_SECONDS), (self._tidy, _TIDY_SECONDS)):
            threading.Thread(target=self._repeat, args=(chore, seconds), daemon=True).start()
        try:
            yield
        finally:
            self.workers.close()
            self.database.close()

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        while not self.runner.stopping.is_set():
            try:
                chore()
            except Exception as error:
                log.warning("A background chore failed (%s).", type(error).__name__)
            self.runner.stopping.wait(seconds)

    def _wake_if_needed(self) -> None:
        """Picks up what a restart, a lapsed lease or a lost message left behind."""
        if queue.has_work(self.database):
            self.wake()

    def _tidy(self) -> None:
        if self.settings.retention_days:
            history.delete_older(self.database, self.settings.retention_days)
        self.database.scrub()


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Server = Annotated[Services, Depends(_services)]
