"""CSV and its relatives. A row with broken quoting fails alone."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from madeby.errors import InputError
from madeby.readers.file import HEAD_BYTES, File
from madeby.readers.limits import MAX_ROW_CHARACTERS
from madeby.readers.tables.records import (
    MAX_TITLE_ROWS,
    ROW_TOO_LONG,
    Header,
    Record,
    column_key,
    is_blank,
    lines,
    missing_column,
)

_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\x1f"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*$', re.I)
_MAX_NAME_WORDS = 4
_MAX_REREAD_CHARACTERS = 4 * MAX_ROW_CHARACTERS


def looks_like(text: str, text_column: str) -> bool:
    """For input with no extension: a first line of short names, with the text column among them."""
    first, rest = [*re.split(r"[\r\n]", text, maxsplit=1), ""][:2]
    return bool(_SEPARATOR_LINE.match(first)) or any(
        len(cells) > 1
        and column_key(text_column) in map(column_key, cells)
        and all(len(cell.split()) <= _MAX_NAME_WORDS for cell in cells)
        and delimiter in rest
        and not first.rstrip().endswith(".")
        for delimiter, cells in _splits(first, _DELIMITERS)
    )


def records(file: File, wanted: str) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_CHARACTERS))
    source = lines(file)
    header_row, line, delimiter, cells = _find_header(source, wanted)
    header = Header(cells, wanted)
    splitter = _Splitter(source, delimiter, f"{delimiter} " in line, len(cells))
    for number, row in enumerate(splitter.rows(), header_row + 1):
        if isinstance(row, str):
            yield number, row
        elif header.is_filler(row):
            continue
        elif not is_blank(row[len(cells) :]):
            yield (
                number,
                f"The row has {len(row)} cells and the header {len(cells)}. "
                f"Put quotation marks around text that holds {delimiter!r}.",
            )
        else:
            yield number, header.name(row)


def _splits(line: str, delimiters: str) -> Iterator[tuple[str, list[str]]]:
    for delimiter in delimiters:
        reader = csv.reader([line[:HEAD_BYTES]], delimiter=delimiter, skipinitialspace=True)
        yield delimiter, next(reader, [])


def _find_header(source: Iterator[str], wanted: str) -> tuple[int, str, str, list[str]]:
    # With one column there is no delimiter, and spreadsheets in many countries leave commas bare.
    delimiters = _ONE_COLUMN + _DELIMITERS
    likeliest: list[str] = []
    number = 0
    for line in islice(source, MAX_TITLE_ROWS):
        if (declared := _SEPARATOR_LINE.match(line)) and declared[1] not in '" \r':
            delimiters = declared[1]
            continue
        number += 1
        for delimiter, cells in _splits(line, delimiters):
            if wanted in map(column_key, cells):
                return number, line, delimiter, cells
            if len(likeliest) < 2 and len(cells) > len(likeliest):
                likeliest = cells
    raise InputError(missing_column(wanted, likeliest))


class _Splitter:
    """Feeds `csv`, and takes back the lines that an unclosed quotation mark swallowed."""

    def __init__(self, source: Iterator[str], delimiter: str, padded: bool, width: int) -> None:
        self._source = source
        self._delimiter = delimiter
        self._padded = padded
        self._width = width
        self._returned: deque[str] = deque()
        self._taken: list[str] = []
        self._length = self._marks = 0
        self._reread = 0

    def __iter__(self) -> "_Splitter":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._source)
        self._taken.append(line)
        self._length += len(line)
        if self._length > MAX_ROW_CHARACTERS:
            raise csv.Error
        self._marks += line.count('"')
        # Strict parsing would refuse spaces after the mark that closes a row.
        closed = self._marks % 2 == 0 and line.rstrip().endswith('"')
        return line.rstrip(" \r\n") if closed else line

    def rows(self) -> Iterator[list[str] | str]:
        reader = csv.reader(
            self, delimiter=self._delimiter, skipinitialspace=self._padded, strict=True
        )
        while True:
            self._taken, self._length, self._marks = [], 0, 0
            try:
                row = next(reader, None)
            except csv.Error:
                yield self._recover()
                continue
            if row is None:
                return
            yield row

    def _recover(self) -> list[str] | str:
        first, *swallowed = self._taken
        if len(first) > MAX_ROW_CHARACTERS:
            return ROW_TOO_LONG
        self._reread += self._length - len(first)
        if self._reread > _MAX_REREAD_CHARACTERS:
            raise InputError("Too many rows have unmatched quotation marks; the rest is not read.")
        self._returned.extendleft(reversed(swallowed))
        # Many programs write tab-separated text with no quoting at all.
        bare = first.rstrip("\r\n").split(self._delimiter)
        if self._delimiter == "\t" and len(bare) == self._width and first.count('"') % 2 == 0:
            return bare
        return "The row has an unmatched quotation mark. Inside a cell, write it twice."
