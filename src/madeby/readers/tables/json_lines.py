"""JSON Lines, and a JSON array of rows."""

import json
import re
from collections.abc import Iterator

from madeby.errors import InputError
from madeby.readers.encoding import decode
from madeby.readers.file import File
from madeby.readers.limits import MAX_JSON_BYTES, MAX_ROW_CHARACTERS
from madeby.readers.tables.records import ROW_TOO_LONG, Record, column_key, lines

_FIRST_KEY = re.compile(r'\s*\{[ \t]*"[^"\n]*"[ \t]*:')


def looks_like(text: str) -> bool:
    return bool(_FIRST_KEY.match(text))


def records(file: File, wanted: str) -> Iterator[Record]:
    for number, line in enumerate(lines(file), 1):
        if len(line) > MAX_ROW_CHARACTERS:
            yield number, ROW_TOO_LONG
        elif line.strip():
            try:
                yield number, _cells(_parse(line, "row"))
            except InputError as error:
                yield number, str(error)


def array_records(file: File, wanted: str) -> Iterator[Record]:
    if looks_like(decode(file.head)):
        return records(file, wanted)
    if len(file.content) > MAX_JSON_BYTES:
        raise InputError(f"A JSON array is limited to {MAX_JSON_BYTES >> 20} MB. Use JSON Lines.")
    parsed = _parse(decode(file.content), "file")
    return enumerate(map(_cells, parsed if isinstance(parsed, list) else [parsed]), 1)


def _parse(text: str, what: str) -> object:
    try:
        return json.loads(text, strict=False)
    except ValueError as error:
        raise InputError(f"The {what} is not valid JSON ({error}).") from None
    except RecursionError:
        raise InputError(f"The {what} is nested too deeply.") from None


def _cells(row: object) -> dict[str, object] | str:
    if not isinstance(row, dict):
        return "The row is not a JSON object."
    # Of "Text" and "text", the one already in lower case wins.
    return {column_key(key): value for key, value in row.items()} | {
        key: value for key, value in row.items() if key == column_key(key)
    }
