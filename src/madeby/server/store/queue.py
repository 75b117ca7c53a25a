"""Jobs, held under leases.

A job's row is deleted in the transaction that stores its result, and only by the holder of its
lease. So whoever dies and whenever, it ends with exactly one result.

A transaction that changes several rows locks the batch's row first, which rules out deadlocks.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, delete, extract, func, insert, select, update

from madeby.report import Report
from madeby.server.schemas import ScannerOptions
from madeby.server.store import history
from madeby.server.store.database import Database
from madeby.server.store.inputs import Input, add_jobs
from madeby.server.store.tables import batches, jobs, scans

LEASE_SECONDS = 10
# The database's clock, since the machines' own may disagree.
_NOW = extract("epoch", func.now())
_DUE = select(jobs.c.id).where(jobs.c.batch == batches.c.id, jobs.c.due <= _NOW).exists()
_NEXT_BATCH = (
    select(batches.c.id, batches.c.owner, batches.c.options)
    .where(batches.c.state == "running", _DUE)
    .order_by(batches.c.last_turn, batches.c.number)
    .limit(1)
)


@dataclass(frozen=True)
class Job:
    id: str
    lease: str
    batch: str
    owner: str
    options: ScannerOptions
    position: int
    kind: Literal["file", "item"]
    name: str
    unpacked: int
    attempts: int
    """This one included."""


def has_work(database: Database) -> bool:
    with database.reading() as connection:
        return connection.execute(_NEXT_BATCH).first() is not None


def count(database: Database) -> int:
    with database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(jobs)) or 0


def claim(database: Database) -> Job | None:
    """Batches take turns, so a small one is not stuck behind a large one."""
    while True:
        with database.writing() as connection:
            batch = connection.execute(_NEXT_BATCH).first()
            if batch is None:
                return None
            turn = update(batches).where(batches.c.id == batch.id).values(last_turn=time.time())
            connection.execute(turn)
            first = select(jobs.c.id).where(jobs.c.batch == batch.id, jobs.c.due <= _NOW)
            first = first.order_by(jobs.c.due, jobs.c.kind, jobs.c.position).limit(1)
            row = connection.execute(
                update(jobs)
                .where(jobs.c.id == first.scalar_subquery())
                .values(lease=uuid4().hex, due=_NOW + LEASE_SECONDS, attempts=jobs.c.attempts + 1)
                .returning(
                    *jobs.c["id", "lease", "position", "kind", "name", "unpacked", "attempts"]
                )
            ).first()
        if row is not None:
            options = ScannerOptions.model_validate_json(batch.options)
            return Job(batch=batch.id, owner=batch.owner, options=options, **row._asdict())


def renew(database: Database, job: Job) -> bool:
    """False once the job is no longer this holder's: finished, cancelled or taken over."""
    with database.writing() as connection:
        return _change(connection, job, due=_NOW + LEASE_SECONDS)


def release(
    database: Database, job: Job, *, blame: bool, seconds: int = 0, waiting: str | None = None
) -> None:
    """Put the job at the back of its line. Only blamed attempts count towards giving up."""
    attempts = jobs.c.attempts if blame else jobs.c.attempts - 1
    with database.writing() as connection:
        _change(connection, job, lease=None, due=_NOW + seconds, attempts=attempts, waiting=waiting)


def add_unpacked(database: Database, job: Job, before: int, items: Sequence[Input]) -> bool:
    """Queue the next documents of a zip or table, of which `before` are queued already."""
    with database.writing() as connection:
        _lock_batch(connection, job)
        held = _change(connection, job, unpacked=before + len(items), attempts=1)
        if held:
            add_jobs(connection, job.batch, enumerate(items, job.position + before))
        return held


def finish(
    database: Database, job: Job, report: Report | None, signature: bytes | None = None
) -> None:
    """A file whose documents all became jobs has no report of its own."""
    row = report and history.row_of(report, job.owner)
    with database.writing() as connection:
        _lock_batch(connection, job)
        unpacked = connection.scalar(delete(jobs).where(_held(job)).returning(jobs.c.unpacked))
        if unpacked is None:
            return
        if row:
            place = {"batch": job.batch, "position": job.position + unpacked}
            connection.execute(insert(scans), {**row, **place, "signature": signature})
        if not connection.scalar(select(jobs.c.id).where(jobs.c.batch == job.batch).limit(1)):
            connection.execute(
                update(batches).where(batches.c.id == job.batch).values(state="done")
            )


def _lock_batch(connection: Connection, job: Job) -> None:
    connection.execute(select(batches.c.id).where(batches.c.id == job.batch).with_for_update())


def _held(job: Job) -> ColumnElement[bool]:
    return (jobs.c.id == job.id) & (jobs.c.lease == job.lease)


def _change(connection: Connection, job: Job, **values: Any) -> bool:
    return bool(connection.execute(update(jobs).where(_held(job)).values(values)).rowcount)
