"""Turn files into documents."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from madeby.document import Document, Item, Unreadable

Source = str | os.PathLike[str] | bytes | BinaryIO


def read(
    source: Source, *, name: str | None = None, text_column: str = "text", id_column: str = "id"
) -> Iterator[Item]:
    if isinstance(source, str | os.PathLike):
        name = name or os.fspath(source)
        if Path(source).is_dir():
            for path in sorted(Path(source).iterdir()):
                yield from read(path)
            return
        try:
            content = Path(source).read_bytes()
        except OSError as error:
            yield Unreadable(name, f"{error.strerror}.")
            return
    else:
        content = source if isinstance(source, bytes) else source.read()
    name = name or "input"
    decoded = from_bytes(content).best()
    if decoded is None or not str(decoded).strip():
        yield Unreadable(name, "The file holds no text.")
    else:
        yield Document(name, hashlib.sha256(content).hexdigest(), str(decoded))
