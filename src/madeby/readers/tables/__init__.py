"""Tables with one text a row, streamed."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from madeby.document import Document, Row, Unreadable
from madeby.errors import InputError
from madeby.limits import check_length
from madeby.readers.file import READ_ERRORS, File, failure, printable
from madeby.readers.tables import delimited, json_lines, xlsx
from madeby.readers.tables.records import Record, column_key, missing_column

FORMATS = {
    "csv": delimited.records,
    "jsonl": json_lines.records,
    "json": json_lines.array_records,
    "xlsx": xlsx.records,
}


class Columns(NamedTuple):
    text: str
    id: str


def rows(
    path: str | os.PathLike[str], wanted: str = "text"
) -> Iterator[dict[str, object] | Unreadable]:
    """A table's rows by lower-case column name. The header is the first row that has `wanted`."""
    from madeby.readers.containers import unwrap

    name = printable(os.fspath(path))
    try:
        with Path(path).open("rb") as stream:
            file, format_ = unwrap(File(name, stream, Path(path)), wanted)
            if format_ not in FORMATS:
                raise InputError(
                    f"The file is not a CSV, JSON Lines or xlsx table with a '{wanted}' column."
                )
            for place, cells in _records(file, format_, wanted):
                yield Unreadable(f"{name}:{place}", cells) if isinstance(cells, str) else cells
    except READ_ERRORS as error:
        yield Unreadable(name, failure(error))


def documents(file: File, format_: str, columns: Columns) -> Iterator[Document | Unreadable]:
    text_key, id_key = map(column_key, columns)
    for place, cells in _records(file, format_, columns.text):
        name = f"{file.name}:{place}"
        if isinstance(cells, str):
            yield Unreadable(name, cells)
            continue
        if (row_id := cells.get(id_key)) is not None:
            name = printable(str(row_id).strip()) or name
        try:
            document = Document.from_text(_text(cells, text_key), name)
            yield Row(name, document.sha256, document.text, table=file.name, cells=cells)
        except InputError as error:
            yield Unreadable(name, str(error))


def _records(file: File, format_: str, wanted: str) -> Iterator[Record]:
    empty = True
    for record in FORMATS[format_](file, column_key(wanted)):
        empty = False
        yield record
    if empty:
        raise InputError("The table has no rows.")


def _text(cells: dict[str, object], key: str) -> str:
    if key not in cells:
        raise InputError(missing_column(key, cells))
    text = cells[key]
    if isinstance(text, list | dict | bool):
        raise InputError(f"The row's '{key}' is not text.")
    if text is None or not str(text).strip():
        raise InputError(f"The row's '{key}' is empty.")
    check_length(len(str(text)))
    return str(text)
