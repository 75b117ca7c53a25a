"""Batches as their owner sees them."""

import json
import time
from collections.abc import Sequence
from itertools import count
from typing import Any, get_args
from uuid import uuid4

from sqlalchemy import Connection, Row, Select, delete, func, insert, select, update

from madeby.report import Verdict
from madeby.server.schemas import Batch, Page, ScannerOptions, Search
from madeby.server.store.columns import NotFoundError, holds, searchable, storable
from madeby.server.store.database import Database
from madeby.server.store.history import FAILED
from madeby.server.store.inputs import Input, add_jobs
from madeby.server.store.tables import batches, jobs, scans

# Each input's documents take the positions between its own and the next input's.
_POSITIONS_PER_INPUT = 2**32
_SHOWN = select(*batches.c["id", "name", "created", "state", "dropped", "notes"])


def add(
    database: Database, owner: str, name: str, options: ScannerOptions, inputs: Sequence[Input]
) -> Batch:
    batch = uuid4().hex
    with database.writing() as connection:
        connection.execute(
            insert(batches).values(
                id=batch,
                owner=owner,
                created=time.time(),
                state="running",
                name=storable(name),
                search=searchable(name),
                options=options.model_dump_json(),
            )
        )
        add_jobs(connection, batch, zip(count(0, _POSITIONS_PER_INPUT), inputs, strict=False))
        return _progress(connection, _find(connection, owner, batch))


def get(database: Database, owner: str, batch: str) -> Batch:
    with database.reading() as connection:
        row = _find(connection, owner, batch)
        if row.state == "running" or row.notes is not None:
            return _progress(connection, row)
    with database.writing() as connection:
        _find(connection, owner, batch, _SHOWN.with_for_update())
        notes = json.dumps(_near_copies(connection, batch))
        connection.execute(update(batches).where(batches.c.id == batch).values(notes=notes))
        return _progress(connection, _find(connection, owner, batch))


def search(database: Database, owner: str, asked: Search) -> Page[Batch]:
    wanted = (batches.c.owner == owner) & holds(batches.c.search, asked.q)
    query = _SHOWN.where(wanted).order_by(batches.c.created.desc())
    with database.reading() as connection:
        rows = connection.execute(query.limit(asked.limit).offset(asked.offset)).all()
        total = connection.scalar(select(func.count()).where(wanted)) or 0
        return Page(items=[_progress(connection, row) for row in rows], total=total)


def cancel(database: Database, owner: str, batch: str) -> Batch:
    with database.writing() as connection:
        if _find(connection, owner, batch, _SHOWN.with_for_update()).state == "running":
            dropped = connection.execute(delete(jobs).where(jobs.c.batch == batch)).rowcount
            ended = update(batches).values(state="cancelled", dropped=dropped)
            connection.execute(ended.where(batches.c.id == batch))
    database.scrub()
    return get(database, owner, batch)


def erase(database: Database, owner: str, batch: str) -> None:
    with database.writing() as connection:
        _find(connection, owner, batch)
        connection.execute(delete(batches).where(batches.c.id == batch))
    database.scrub()


def _find(connection: Connection, owner: str, batch: str, query: Select[Any] = _SHOWN) -> Row[Any]:
    wanted = query.where(batches.c.id == storable(batch), batches.c.owner == owner)
    if (row := connection.execute(wanted).first()) is None:
        raise NotFoundError("There is no such batch.")
    return row


def _progress(connection: Connection, row: Row[Any]) -> Batch:
    by_outcome = select(scans.c.outcome, func.count()).group_by(scans.c.outcome)
    outcomes = dict(connection.execute(by_outcome.where(scans.c.batch == row.id)).all())
    by_kind = select(jobs.c.kind, func.count()).group_by(jobs.c.kind)
    pending = dict(connection.execute(by_kind.where(jobs.c.batch == row.id)).all())
    tried = (jobs.c.batch == row.id) & (jobs.c.due > 0)
    done = sum(outcomes.values())
    return Batch(
        id=row.id,
        name=row.name,
        created=row.created,
        state=row.state,
        total=done + sum(pending.values()) + row.dropped,
        done=done,
        failed=outcomes.get(FAILED, 0),
        reading="file" in pending,
        waiting=connection.scalar(select(func.max(jobs.c.waiting)).where(tried)),
        verdicts={verdict: outcomes.get(verdict, 0) for verdict in get_args(Verdict)},
        notes=json.loads(row.notes or "[]"),
    )


def _near_copies(connection: Connection, batch: str) -> list[str]:
    from madeby.archive.near_copies import NearCopies

    copies = NearCopies()
    signed = select(scans.c.name, scans.c.signature).order_by(scans.c.position)
    signed = signed.where(scans.c.batch == batch, scans.c.signature.is_not(None))
    for name, signature in connection.execute(signed):
        copies.add_signature(name, signature)
    return copies.notes()
