import time

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from madeby.report import Report
from madeby.server.schemas import ScanSearch
from madeby.server.settings import ServerSettings
from madeby.server.store import history, tables
from madeby.server.store.database import Database


def test_the_migrations_build_the_schema():
    with Database.open(ServerSettings()).reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_retention_deletes_only_what_is_older(monkeypatch):
    database, now = Database.open(ServerSettings()), time.time()
    for days in (3, 1):
        monkeypatch.setattr(time, "time", lambda days=days: now - days * 86_400)
        history.add(database, "", Report(name=f"{days} days", verdict="human", reason=""))
    monkeypatch.undo()
    history.delete_older(database, 2)
    assert [scan.name for scan in history.search(database, "", ScanSearch()).items] == ["1 days"]
