"""Read the paths given to a command."""

import sys
from collections.abc import Iterable, Iterator

from madeby.document import Item
from madeby.readers import read


def read_paths(
    paths: Iterable[str], text_column: str, id_column: str, stdin_name: str = "-"
) -> Iterator[Item]:
    for path in paths:
        source, name = (sys.stdin.buffer, stdin_name) if path == "-" else (path, None)
        yield from read(source, name=name, text_column=text_column, id_column=id_column)
