"""Stored reports: adding, finding and erasing them."""

import time
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Row, case, delete, func, insert, select, update

from madeby.report import Report
from madeby.server.schemas import BatchResult, Page, Paging, ScanSearch, ScanSummary
from madeby.server.store.columns import NotFoundError, holds, searchable, storable
from madeby.server.store.database import Database
from madeby.server.store.tables import batches, scans

FAILED = "failed"
_NOT_FOUND = "There is no such scan."
_REPORTS_AT_ONCE = 50
_FIGURES = ("media", "probability", "false_alarm_rate", "ai_share", "reliable_share", "words")
_SUMMARY = (
    *scans.c["id", "batch", "created", "name", "error", *_FIGURES],
    case((scans.c.outcome == FAILED, "inconclusive"), else_=scans.c.outcome).label("verdict"),
)
_ORDERS: dict[str, ColumnElement[Any]] = {
    "created": scans.c.created,
    "input": scans.c.position,
    "name": func.lower(scans.c.name),
    "verdict": case({"ai": 0, "mixed": 1, "inconclusive": 2, "human": 3}, value=scans.c.outcome),
    "probability": scans.c.probability,
    "ai_share": scans.c.ai_share,
    "words": scans.c.words,
}


def row_of(report: Report, owner: str) -> dict[str, Any]:
    return {
        "id": uuid4().hex,
        "owner": owner,
        "created": time.time(),
        "outcome": report.verdict if report.error is None else FAILED,
        **{figure: getattr(report, figure) for figure in _FIGURES},
        "name": storable(report.name),
        "error": report.error and storable(report.error),
        "search": f"{searchable(report.name)}\n{searchable(report.text or '')}",
        "report": report.model_dump_json(),
    }


def add(database: Database, owner: str, report: Report) -> str:
    row = row_of(report, owner)
    with database.writing() as connection:
        connection.execute(insert(scans), row)
    return str(row["id"])


def get(database: Database, owner: str, scan: str) -> Report:
    with database.reading() as connection:
        stored = connection.scalar(select(scans.c.report).where(_owned(owner, scan)))
    if stored is None:
        raise NotFoundError(_NOT_FOUND)
    return Report.model_validate_json(stored)


def search(database: Database, owner: str, asked: ScanSearch) -> Page[ScanSummary]:
    wanted = scans.c.owner == owner
    if asked.q:
        wanted &= holds(scans.c.search, asked.q)
    if asked.verdict:
        wanted &= scans.c.outcome == asked.verdict
    if asked.batch:
        wanted &= scans.c.batch == (None if asked.batch == "none" else storable(asked.batch))
    key = _ORDERS[asked.sort.lstrip("-")]
    order = key.desc() if asked.sort.startswith("-") else key.asc()
    if key is not scans.c.created:  # PostgreSQL would no longer use that column's index.
        order = order.nulls_last()
    query = select(*_SUMMARY).where(wanted).order_by(order, scans.c.position, scans.c.number)
    with database.reading() as connection:
        rows = connection.execute(query.limit(asked.limit).offset(asked.offset))
        items = [ScanSummary.model_validate(row._mapping) for row in rows]
        return Page(items=items, total=_count(connection, wanted))


def results(database: Database, batch: str, paging: Paging) -> Page[BatchResult]:
    wanted = scans.c.batch == batch
    query = select(*_SUMMARY, scans.c.report).where(wanted).order_by(scans.c.position)
    with database.reading() as connection:
        rows = connection.execute(query.limit(paging.limit).offset(paging.offset)).all()
        total = _count(connection, wanted)
    items = [BatchResult.model_validate({**row._mapping, "report": _report(row)}) for row in rows]
    return Page(items=items, total=total)


def reports(database: Database, batch: str) -> Iterator[Report]:
    """In input order. No transaction stays open while a slow client reads."""
    query = select(scans.c.position, scans.c.report).where(scans.c.batch == batch)
    query = query.order_by(scans.c.position).limit(_REPORTS_AT_ONCE)
    last = -1
    while True:
        with database.reading() as connection:
            rows = connection.execute(query.where(scans.c.position > last)).all()
        if not rows:
            return
        yield from map(_report, rows)
        last = rows[-1].position


def erase(database: Database, owner: str, scan: str) -> None:
    with database.writing() as connection:
        # The notes about near-copies may name this scan.
        its_batch = select(scans.c.batch).where(_owned(owner, scan)).scalar_subquery()
        connection.execute(update(batches).where(batches.c.id == its_batch).values(notes=None))
        if not connection.execute(delete(scans).where(_owned(owner, scan))).rowcount:
            raise NotFoundError(_NOT_FOUND)
    database.scrub()


def erase_all(database: Database, owner: str) -> None:
    with database.writing() as connection:
        delete_owned(connection, owner)
    database.scrub()


def delete_owned(connection: Connection, owner: str) -> None:
    connection.execute(delete(batches).where(batches.c.owner == owner))
    connection.execute(delete(scans).where(scans.c.owner == owner))


def delete_older(database: Database, days: float) -> None:
    """A batch goes whole, once it has ended and its last result is that old."""
    cutoff = time.time() - days * 86_400
    recent = select(scans.c.id).where(scans.c.batch == batches.c.id, scans.c.created >= cutoff)
    ended = (batches.c.state != "running") & (batches.c.created < cutoff) & ~recent.exists()
    with database.writing() as connection:
        connection.execute(delete(batches).where(ended))
        connection.execute(delete(scans).where(scans.c.batch.is_(None), scans.c.created < cutoff))


def _owned(owner: str, scan: str) -> ColumnElement[bool]:
    return (scans.c.id == storable(scan)) & (scans.c.owner == owner)


def _count(connection: Connection, wanted: ColumnElement[bool]) -> int:
    return connection.scalar(select(func.count()).where(wanted)) or 0


def _report(row: Row[*tuple[Any, ...]]) -> Report:
    return Report.model_validate_json(row.report)
