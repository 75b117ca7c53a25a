"""What runs inside a worker process. The server itself never opens a user's file."""

import io
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy.exc import DBAPIError

from madeby.document import Document, Item, Unreadable
from madeby.errors import MadebyError, ModelError, UsageError
from madeby.report import Report
from madeby.server.limits import MAX_UNPACKED_BYTES, MAX_UNPACKED_DOCUMENTS
from madeby.server.logs import describe
from madeby.server.schemas import ScannerOptions
from madeby.server.settings import ServerSettings
from madeby.server.store import inputs, queue
from madeby.server.store.database import Database, database_url

if TYPE_CHECKING:
    from madeby.scanner import Scanner

Result = TypeVar("Result")

_SLICE_DOCUMENTS = 200
_SLICE_BYTES = 8 * 2**20
_database = cache(Database)


class FaultError(MadebyError):
    """A bug. The message is a traceback for the log, free of content."""


def guarded(function: Callable[..., Result], *args: Any) -> Result:
    try:
        return function(*args)
    except MadebyError:
        raise
    except DBAPIError:
        raise MadebyError("The database is unavailable or full.") from None
    except Exception as error:
        raise FaultError(describe(error)) from None


def scanner_for(settings: ServerSettings, options: ScannerOptions) -> "Scanner":
    from madeby.scanner import Scanner

    if (options.watermarks and not settings.watermark_keys) or (
        options.archive and not settings.archive
    ):
        raise ModelError("A worker was started without the server's watermark keys or archive.")
    return Scanner(
        false_alarm_rate=options.false_alarm_rate,
        explain=options.explain,
        include_text=options.include_text,
        text_column=options.text_column,
        id_column=options.id_column,
        keys=settings.watermark_keys if options.watermarks else [],
        archive=settings.archive if options.archive else None,
        trust_list=settings.trust_list,
        model=settings.custom_model,
        calibration=settings.calibration,
    )


def check_settings(settings: ServerSettings) -> None:
    offered = ScannerOptions(
        watermarks=bool(settings.watermark_keys), archive=bool(settings.archive)
    )
    scanner_for(settings, offered)


def download_models() -> None:
    from madeby.models import catalog

    catalog.download()


def scan_one(
    settings: ServerSettings, options: ScannerOptions, name: str, content: str | bytes
) -> Report:
    scanner = scanner_for(settings, options)
    if isinstance(content, str):
        return scanner.scan_text(content, name=name)
    items = list(islice(_documents(scanner.read(content, name=name), name), 2))
    if len(items) > 1:
        raise UsageError("This file holds several documents: send it as a batch.")
    return scanner.scan_item(items[0])


def run_job(settings: ServerSettings, job: queue.Job) -> None:
    from madeby.archive.near_copies import signature

    database = _database(database_url(settings))
    scanner = scanner_for(settings, job.options)
    with inputs.opened(database, job.id) as content:
        if job.kind == "item":
            item = inputs.unpacked(content)
        else:
            items = _documents(scanner.read(content, name=job.name), job.name)
            item, *more = islice(items, 2)
            if more:
                _unpack(database, job, chain([item], more, items))
                return
        report = scanner.scan_item(item)
    text = item.text if isinstance(item, Document) and report.error is None else ""
    queue.finish(database, job, report, signature(text))


def _documents(items: Iterator[Item], name: str) -> Iterator[Item]:
    """At least one, so that no upload is left without a result."""
    yield next(items, Unreadable(name, "The file holds no documents."))
    yield from items


def _unpack(database: Database, job: queue.Job, items: Iterator[Item]) -> None:
    """Make each document a job. After a crash this goes on from the last slice stored."""
    stored = job.unpacked
    for entries in _slices(islice(_within_limits(items, job.name), stored, None)):
        if not queue.add_unpacked(database, job, stored, entries):
            return
        stored += len(entries)
    queue.finish(database, job, None)


def _within_limits(items: Iterator[Item], name: str) -> Iterator[tuple[inputs.Input, int]]:
    total = 0
    for number, item in enumerate(items):
        entry = inputs.packed(item)
        size = entry.content.seek(0, io.SEEK_END)
        entry.content.seek(0)
        total += size
        if number == MAX_UNPACKED_DOCUMENTS or total > MAX_UNPACKED_BYTES:
            error = (
                f"Only the first {number:,} documents were scanned: one file may hold "
                f"{MAX_UNPACKED_DOCUMENTS:,} documents and {MAX_UNPACKED_BYTES >> 30} GB."
            )
            yield inputs.packed(Unreadable(name, error)), 0
            return
        yield entry, size


def _slices(sized: Iterator[tuple[inputs.Input, int]]) -> Iterator[list[inputs.Input]]:
    entries, total = [], 0
    for entry, size in sized:
        entries.append(entry)
        total += size
        if len(entries) == _SLICE_DOCUMENTS or total > _SLICE_BYTES:
            yield entries
            entries, total = [], 0
    if entries:
        yield entries
