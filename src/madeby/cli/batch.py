"""One run of `madeby scan`: its inputs, its progress, and what it found overall."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from madeby.archive.near_copies import NearCopies
from madeby.cli.inputs import read_paths
from madeby.cli.progress import progress_bar
from madeby.document import Document, Item
from madeby.report import Report
from madeby.scanner import Scanner


class Batch:
    def __init__(
        self, paths: Sequence[str], text_column: str, id_column: str, ignored: Path | None
    ) -> None:
        """`ignored` is the report being written, which may lie in a folder that is scanned."""
        found = read_paths(paths, text_column, id_column)
        items = (item for item in found if not (ignored and _is_same_file(item.name, ignored)))
        first = list(islice(items, 2))
        self.is_single = len(first) == 1
        self.outcomes: set[str] = set()
        self.notes: list[str] = []
        """Filled once the last report has been given."""
        self._items = chain(first, items)
        self._copies = NearCopies()

    def reports(self, scanner: Scanner) -> Iterator[Report]:
        with progress_bar() as progress:
            for done, report in enumerate(scanner.scan_many(map(self._seen, self._items)), 1):
                self.outcomes.add("failed" if report.error else report.verdict)
                yield report
                if not self.is_single:
                    progress("Scanning", done, None)
        self.notes += self._copies.notes()

    def _seen(self, item: Item) -> Item:
        if isinstance(item, Document) and not self.is_single:
            self._copies.add(item.name, item.text)
        return item


def _is_same_file(name: str, path: Path) -> bool:
    return name.endswith(path.name) and Path(name).resolve() == path.resolve()
