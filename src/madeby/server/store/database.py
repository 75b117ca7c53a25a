"""Connections to SQLite or PostgreSQL, and the few things in which the two differ."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from madeby.errors import MadebyError, UsageError
from madeby.server.settings import ServerSettings
from madeby.server.store.tables import SQLITE_PAGE_BYTES

_BUSY_SECONDS = 60
_MIGRATION_LOCK = int.from_bytes(b"madeby")


def database_url(settings: ServerSettings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.home / "server" / "madeby.db"))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        url = URL.create("")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise UsageError("MADEBY_DATABASE_URL must be postgresql://USER@HOST/NAME or sqlite:///FILE.")


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.drivername == "sqlite"
        self._engine = create_engine(
            url,
            hide_parameters=True,
            pool_pre_ping=not self.is_sqlite,
            connect_args={"timeout": _BUSY_SECONDS} if self.is_sqlite else {"connect_timeout": 5},
        )
        # SQLite makes rival writers poll; threads of one process can simply queue.
        self._one_writer = threading.Lock() if self.is_sqlite else nullcontext()
        if self.is_sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)

    @classmethod
    def open(cls, settings: ServerSettings) -> "Database":
        """Connect, creating or upgrading the schema."""
        url = database_url(settings)
        database = cls(url)
        try:
            if database.is_sqlite:
                _create_sqlite(Path(url.database or ""))
            database._migrate()
        except (DBAPIError, sqlite3.Error) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise MadebyError(f"Cannot open the database {url.database}: {cause}") from None
        return database

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent snapshot. Keep it short: `scrub` waits for it."""
        with self._engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._one_writer, self._engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def scrub(self) -> None:
        """Empty SQLite's write-ahead log, which still holds the rows deleted since last time."""
        if not self.is_sqlite:
            return
        deadline = time.monotonic() + _BUSY_SECONDS
        with self._one_writer, self._engine.connect() as connection:
            while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one():
                if time.monotonic() > deadline:
                    raise MadebyError("Another program holds the database open; erasing waits.")
                time.sleep(0.02)

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        # Worker processes never migrate, and start sooner without Alembic.
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option("script_location", "madeby.server.store:migrations")
        with self.writing() as connection:
            if not self.is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise MadebyError(f"A newer madeby made this database ({error}).") from None


def _create_sqlite(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as connection:
        connection.executescript(
            f"PRAGMA page_size={SQLITE_PAGE_BYTES}; PRAGMA auto_vacuum=FULL;"
            "PRAGMA journal_mode=WAL;"
        )


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `reading` and `writing` say BEGIN themselves.
    connection.executescript(
        "PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON; PRAGMA synchronous=FULL;"
    )
