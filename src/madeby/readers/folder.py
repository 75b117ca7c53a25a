"""The files of a folder, in a fixed order."""

import os
from collections.abc import Iterator
from stat import S_ISDIR, S_ISREG

from madeby.document import Unreadable
from madeby.readers.file import failure, printable

_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def walk(root: str) -> Iterator[str | Unreadable]:
    empty = True
    for found in _descend(root):
        empty = False
        yield found
    if empty:
        yield Unreadable(printable(root), "The folder holds no files.")


def _descend(root: str) -> Iterator[str | Unreadable]:
    pending = [root]
    visited = set()
    while pending:
        path = pending.pop()
        try:
            mode = os.stat(path).st_mode  # noqa: PTH116 - names keep the spelling they were given
            if S_ISREG(mode):
                yield path
            elif S_ISDIR(mode) and (real := os.path.realpath(path)) not in visited:
                visited.add(real)
                with os.scandir(path) as entries:
                    pending += sorted(e.path for e in entries if not is_clutter(e.name))[::-1]
        except OSError as error:
            yield Unreadable(printable(path), failure(error))
