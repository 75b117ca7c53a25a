"""Turn files, folders and streams into documents, pictures and recordings."""

import os
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from madeby.document import Item, Unreadable
from madeby.readers import folder
from madeby.readers.dispatch import items
from madeby.readers.file import File, failure, printable
from madeby.readers.tables import Columns

Source = str | os.PathLike[str] | bytes | BinaryIO


def read(
    source: Source, *, name: str | None = None, text_column: str = "text", id_column: str = "id"
) -> Iterator[Item]:
    """Everything in `source`, one item at a time. Bad input gives `Unreadable`, never an error."""
    columns = Columns(text_column, id_column)
    if not isinstance(source, str | os.PathLike):
        stream = BytesIO(source) if isinstance(source, bytes) else source
        yield from items(File(printable(name or "input"), stream), columns)
        return
    path = os.fspath(source)
    found = folder.walk(path) if os.path.isdir(path) else [path]  # noqa: PTH112 - never raises
    for entry in found:
        if isinstance(entry, Unreadable):
            yield entry
            continue
        shown = printable(name + entry.removeprefix(path) if name else entry)
        try:
            opened = open(entry, "rb")  # noqa: PTH123, SIM115 - Path("") would mean "."
        except (OSError, ValueError) as error:
            yield Unreadable(shown, failure(error))
            continue
        with opened:
            yield from items(File(shown, opened, Path(entry)), columns)
