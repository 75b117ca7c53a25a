"""Read users' labelled data: tables of texts, tables of paths, and folders named by label."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from madeby.document import Item, Row, Unreadable
from madeby.readers import read, tables
from madeby.readers.tables.records import column_key

Truth = Literal["human", "ai", "polished", "mixed"]

_SPELLINGS: dict[Truth, str] = {
    "human": "human real 0 0.0 false",
    "ai": "ai fake generated synthetic machine 1 1.0 true",
    "polished": "polished edited",
    "mixed": "mixed",
}
_TRUTHS = {word: truth for truth, words in _SPELLINGS.items() for word in words.split()}
_PATH_COLUMNS = ("path", "file")


@dataclass(frozen=True)
class Labelled:
    item: Item
    truth: Truth
    cells: Mapping[str, object] = field(default_factory=dict)

    def cell(self, column: str) -> str:
        value = self.cells.get(column_key(column))
        return "" if value is None else str(value).strip()


def read_labelled(
    paths: Iterable[Path],
    *,
    text_column: str = "text",
    label_column: str = "label",
    unlabelled: Truth | None = None,
) -> Iterator[Labelled | Unreadable]:
    """`unlabelled` is the label of whatever has none; without it, that is an error."""
    for path in paths:
        for item, cells in _items(path, text_column):
            if isinstance(item, Unreadable):
                yield item
                continue
            label = cells.get(column_key(label_column))
            if label is None or not str(label).strip():
                truth = _folder_label(item, path) or unlabelled
                problem = f"There is no '{label_column}', and no folder named human or ai."
            else:
                truth = _TRUTHS.get(column_key(label))
                problem = f"The label '{label!s:.30}' is not human, ai, polished or mixed."
            yield Labelled(item, truth, cells) if truth else Unreadable(item.name, problem)


def _items(path: Path, text_column: str) -> Iterator[tuple[Item, Mapping[str, object]]]:
    if column := _path_column(path, text_column):
        for cells in tables.rows(path, column):
            if isinstance(cells, Unreadable):
                yield cells, {}
            elif not cells.get(column):
                yield Unreadable(str(path), f"A row's '{column}' is empty."), {}
            else:
                yield from ((item, cells) for item in read(path.parent / str(cells[column])))
    else:
        for item in read(path, text_column=text_column):
            yield item, item.cells if isinstance(item, Row) else {}


def _path_column(path: Path, text_column: str) -> str | None:
    for column in _PATH_COLUMNS if path.is_file() else ():
        first = next(tables.rows(path, column), None)
        if isinstance(first, dict) and column in first and column_key(text_column) not in first:
            return column
    return None


def _folder_label(item: Item, root: Path) -> Truth | None:
    """Of the nearest folder, up to and including the one that was given."""
    inner = Path((item.table if isinstance(item, Row) else item.name).removeprefix(str(root)))
    folders = [root.name, *inner.parts[:-1]]
    named = (name.lower() for name in reversed(folders) if name.isalpha())
    return next((_TRUTHS[name] for name in named if name in _TRUTHS), None)
