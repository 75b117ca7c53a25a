"""What the table formats share: lines, column names and the header."""

import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from madeby.errors import InputError
from madeby.readers.encoding import STRAY_BYTES, encoding_of
from madeby.readers.file import File, printable
from madeby.readers.limits import MAX_ROW_CHARACTERS

Record = tuple[int | str, dict[str, object] | str]
"""A row's place in the file, and its cells or what is wrong with it."""

MAX_TITLE_ROWS = 50
ROW_TOO_LONG = f"The row is over the limit of {MAX_ROW_CHARACTERS:,} characters."
_COLUMNS_SHOWN = 12


def lines(file: File) -> Iterator[str]:
    """Lines with their endings. One that is too long comes cut, still longer than the limit."""
    text = io.TextIOWrapper(file.stream(), encoding_of(file.head), STRAY_BYTES, newline="")
    while line := text.readline(MAX_ROW_CHARACTERS + 1):
        rest = line
        while len(rest) > MAX_ROW_CHARACTERS and rest[-1] not in "\r\n":
            rest = text.readline(MAX_ROW_CHARACTERS + 1)
        # Joining files leaves their byte-order marks at the starts of lines.
        yield line.removeprefix("\ufeff") if len(line) <= MAX_ROW_CHARACTERS else line


def column_key(name: object) -> str:
    return "" if name is None else unicodedata.normalize("NFC", str(name)).strip().lower()


def is_blank(cells: Iterable[object]) -> bool:
    return all(cell is None or not str(cell).strip() for cell in cells)


def missing_column(wanted: str, found: Iterable[object]) -> str:
    names = [f"'{name!s:.30}'" for name in found if name][:_COLUMNS_SHOWN]
    advice = " Name the right one with --text-column." if wanted != "label" else ""
    return printable(f"There is no '{wanted}' column; found {', '.join(names) or 'none'}.{advice}")


class Header:
    def __init__(self, cells: Sequence[object], wanted: str) -> None:
        self.keys = [column_key(cell) for cell in cells]
        if self.keys.count(wanted) > 1:
            raise InputError(f"The table has more than one '{wanted}' column. Rename the others.")

    def is_filler(self, cells: Sequence[object]) -> bool:
        """An empty row, or the header again where files were joined."""
        if column_key(cells[0] if cells else None) == self.keys[0]:
            return is_blank(cells) or list(map(column_key, cells)) == self.keys
        return is_blank(cells)

    def name(self, cells: Sequence[object]) -> dict[str, object]:
        named: dict[str, object] = {}
        for index, key in enumerate(self.keys):
            if key:
                named.setdefault(key, cells[index] if index < len(cells) else None)
        return named
