"""The rows of every visible sheet that has the wanted column."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any, cast

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS

from madeby.errors import InputError
from madeby.readers.encoding import join_surrogates
from madeby.readers.tables.records import (
    MAX_TITLE_ROWS,
    Header,
    Record,
    column_key,
    is_blank,
    missing_column,
)

_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_MAX_SHEET_ROWS = 2**20


def sheet_records(book: IO[bytes], wanted: str) -> Iterator[Record]:
    with TemporaryFile() as strings:
        reader = _Reader(book, strings)
        reader.read()
        sheets: list[Any] = [s for s in reader.wb.worksheets if s.sheet_state == "visible"]
        likeliest: Sequence[object] = []
        found = False
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs record them wrongly.
            rows = enumerate(islice(sheet.iter_rows(values_only=True), _MAX_SHEET_ROWS), 1)
            for _, cells in islice(rows, MAX_TITLE_ROWS):
                if wanted in map(column_key, cells):
                    found = True
                    prefix = f"{sheet.title}!" if len(sheets) > 1 else ""
                    yield from _records(rows, Header(cells, wanted), prefix)
                    break
                if sum(map(bool, likeliest)) < 2 and not is_blank(cells):
                    likeliest = cells
    if not found:
        raise InputError(missing_column(wanted, likeliest))


def _records(
    rows: Iterator[tuple[int, Sequence[object]]], header: Header, prefix: str
) -> Iterator[Record]:
    for number, cells in rows:
        if not header.is_filler(cells):
            yield f"{prefix}{number}", header.name([_value(cell) for cell in cells])


def _value(cell: object) -> object:
    if isinstance(cell, str):
        return join_surrogates(_ESCAPED.sub(lambda code: chr(int(code[1], 16)), cell))
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


class _Reader(ExcelReader):
    """Excel keeps all of a workbook's text in one list, which openpyxl would hold in memory."""

    def __init__(self, book: IO[bytes], strings: IO[bytes]) -> None:
        super().__init__(book, read_only=True, data_only=True, keep_links=False)
        self._strings = strings
        self._ends = array("Q", [0])

    def read_strings(self) -> None:
        listed = cast(Any, self.package).find(SHARED_STRINGS)
        if listed is None:
            return
        with self.archive.open(listed.PartName[1:]) as source:
            for _, item in etree.iterparse(source, tag="{*}si", resolve_entities=False):
                pieces = [*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")]
                self._strings.write("".join(piece.text or "" for piece in pieces).encode())
                self._ends.append(self._strings.tell())
                item.clear()
                if item.getprevious() is not None and (parent := item.getparent()) is not None:
                    del parent[0]
        self.shared_strings: Any = self

    def __getitem__(self, index: int) -> str:
        self._strings.seek(self._ends[index])
        return self._strings.read(self._ends[index + 1] - self._ends[index]).decode()
