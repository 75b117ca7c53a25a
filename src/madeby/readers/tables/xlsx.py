"""Excel workbooks. A worker copies the rows to a temporary file, from which they stream."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from madeby.errors import InputError
from madeby.isolation import MAX_SECONDS, isolated
from madeby.readers.file import File
from madeby.readers.tables.records import Record

_SLOWEST_BYTES_PER_SECOND = 2**19


def records(file: File, wanted: str) -> Iterator[Record]:
    with ZipFile(file.seekable()) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
    file.allowance.unpack(size)
    seconds = MAX_SECONDS + size // _SLOWEST_BYTES_PER_SECOND
    with TemporaryDirectory(prefix="madeby-") as folder:
        copy = Path(folder, "rows")
        copy.touch()
        failure = None
        try:
            isolated(_copy_rows, file.seekable(), wanted, copy, seconds=seconds)
        except InputError as error:
            failure = error
        with copy.open("rb") as rows, suppress(EOFError, pickle.UnpicklingError):
            while True:
                yield pickle.load(rows)
        if failure:
            raise failure


def _copy_rows(source: Path | BytesIO, wanted: str, copy: Path) -> None:
    from madeby.readers.tables.workbook import sheet_records

    with source.open("rb") if isinstance(source, Path) else source as book, copy.open("wb") as out:
        for record in sheet_records(book, wanted):
            pickle.dump(record, out)
