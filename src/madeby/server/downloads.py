"""Fetching the models ahead of the first scan."""

import threading

from madeby.errors import MadebyError
from madeby.server.logs import log
from madeby.server.schemas import Models, ModelSummary
from madeby.server.work import scanning
from madeby.server.work.runner import Runner


class Downloads:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._running = threading.Lock()
        self._error: str | None = None

    def status(self) -> Models:
        from madeby.models.catalog import list_models

        running = self._running.locked()
        models = [ModelSummary.model_validate(m, from_attributes=True) for m in list_models()]
        if all(model.ready for model in models):
            return Models(state="ready", error=None, models=models)
        if running:
            return Models(state="downloading", error=None, models=models)
        return Models(
            state="failed" if self._error else "missing", error=self._error, models=models
        )

    def start(self) -> None:
        if self._running.acquire(blocking=False):
            threading.Thread(target=self._download, daemon=True).start()

    def _download(self) -> None:
        try:
            self._runner.call(scanning.download_models)
            self._error = None
        except scanning.FaultError as fault:
            log.error("The download failed with %s", fault)
            self._error = "The download failed; the server's log shows where."
        except MadebyError as error:
            self._error = str(error)
        finally:
            self._running.release()
