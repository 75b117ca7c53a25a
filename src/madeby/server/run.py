"""Start a server or a cluster worker, after checking that it can work and is safe."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

from madeby.errors import MadebyError, UsageError
from madeby.server.logs import log, start_logging
from madeby.server.settings import ServerSettings
from madeby.server.store import credentials
from madeby.server.store.database import Database
from madeby.server.work import scanning
from madeby.server.work.runner import Runner

_GRACE_SECONDS = 8


def serve(settings: ServerSettings, host: str, port: int) -> None:
    import uvicorn

    from madeby.server.app import create_app
    from madeby.server.guard import is_loopback
    from madeby.server.services import Services

    keys_required = not is_loopback(host) or bool(settings.allowed_hosts)
    with _cluster_extra():
        database = _prepare(settings)
        services = Services(settings, database)
    if keys_required and not credentials.list_keys(database):
        raise UsageError(
            "Other machines could reach this server, so it needs an API key. "
            "Make one with `madeby keys add NAME`."
        )
    config = uvicorn.Config(
        create_app(services, keys_required=keys_required),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    listener = _listen(host, port)
    shown = f"[{host}]" if ":" in host else host
    log.info("madeby is at http://%s:%d (Ctrl+C stops it)", shown, listener.getsockname()[1])
    uvicorn.Server(config).run([listener])


def work(settings: ServerSettings) -> None:
    if not (settings.database_url and settings.broker_url):
        raise UsageError(
            "A worker needs MADEBY_DATABASE_URL and MADEBY_BROKER_URL. "
            "On one machine, `madeby serve` runs its own workers."
        )
    with _cluster_extra():
        from madeby.server.work.cluster import Cluster

        cluster = Cluster(settings)
        database = _prepare(settings)
    cluster.work(database)


def _prepare(settings: ServerSettings) -> Database:
    start_logging()
    if settings.broker_url and not settings.database_url:
        raise UsageError("MADEBY_BROKER_URL needs MADEBY_DATABASE_URL, for the workers to share.")
    database = Database.open(settings)
    files = (settings.archive, settings.trust_list, settings.custom_model, settings.calibration)
    if settings.watermark_keys or any(files):
        Runner(settings, database).call(scanning.check_settings, settings)
    return database


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise MadebyError(f"Cannot listen on {host}, port {port}: {cause}.") from None
    # asyncio sets this itself only on sockets made with an explicit protocol number.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


@contextmanager
def _cluster_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(f"{error.name} is missing: pip install 'madeby[cluster]'") from None
