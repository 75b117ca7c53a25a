"""A job's input, kept in the database so that workers need no shared disk."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, Literal, NamedTuple
from uuid import uuid4

from pydantic import BaseModel, ConfigDict
from sqlalchemy import Connection, insert, select

from madeby.document import Document, Item, Picture, Recording, Unreadable
from madeby.server.store.columns import storable
from madeby.server.store.database import Database
from madeby.server.store.tables import chunks, jobs

_CHUNK_BYTES = 2**20


class Input(NamedTuple):
    kind: Literal["file", "item"]
    name: str
    content: BinaryIO


class _Envelope(BaseModel):
    """JSON, not pickle: whoever can write to the database must not get to run code."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    document: Document | None = None
    picture: Picture | None = None
    recording: Recording | None = None
    unreadable: Unreadable | None = None


def packed(item: Item) -> Input:
    if isinstance(item, Recording) and isinstance(item.content, Path):
        item = replace(item, content=item.content.read_bytes())
    kind = next(k for k in (Document, Picture, Recording, Unreadable) if isinstance(item, k))
    envelope = _Envelope.model_validate({kind.__name__.lower(): item})
    return Input("item", item.name, io.BytesIO(envelope.model_dump_json().encode()))


def unpacked(content: BinaryIO) -> Item:
    items: list[Item] = [item for _, item in _Envelope.model_validate_json(content.read()) if item]
    return items[0]


def add_jobs(connection: Connection, batch: str, inputs: Iterable[tuple[int, Input]]) -> None:
    """`inputs` come with their positions in the batch."""
    added = {uuid4().hex: entry for entry in inputs}
    connection.execute(
        insert(jobs),
        [
            {"id": job, "batch": batch, "position": at, "kind": kind, "name": storable(name)}
            for job, (at, (kind, name, _)) in added.items()
        ],
    )
    rows, size = [], 0
    for job, (_, entry) in added.items():
        for number, content in enumerate(iter(partial(entry.content.read, _CHUNK_BYTES), b"")):
            rows.append({"job": job, "number": number, "content": content})
            if (size := size + len(content)) >= _CHUNK_BYTES:
                connection.execute(insert(chunks), rows)
                rows, size = [], 0
    if rows:
        connection.execute(insert(chunks), rows)


@contextmanager
def opened(database: Database, job: str) -> Iterator[BinaryIO]:
    query = select(chunks.c.content).where(chunks.c.job == job).order_by(chunks.c.number)
    # The file has no name, so not even kill -9 leaves it behind.
    with TemporaryFile() as file:
        with database.reading() as connection:
            file.writelines(connection.scalars(query.execution_options(yield_per=4)))
        file.seek(0)
        yield file
