"""Turn what the readers give into archive entries with their dates and addresses."""

from dataclasses import dataclass, field

from madeby.archive.dates import parse_date
from madeby.archive.store import Entry
from madeby.document import Document, Row


@dataclass
class Labeller:
    """A table row's own date and address come before those given for everything."""

    date: str | None = None
    url: str | None = None
    date_column: str = "date"
    url_column: str = "url"
    columns_found: set[str] = field(default_factory=set)

    def entry(self, document: Document) -> Entry:
        """Raises `InputError` for a row whose date cannot be read."""
        if not isinstance(document, Row):
            return Entry(document.name, document.text, self.date, self.url)
        date, url = self._cell(document, self.date_column), self._cell(document, self.url_column)
        # An id means nothing without its table.
        name = f"{document.table}:{document.name.removeprefix(f'{document.table}:')}"
        return Entry(name, document.text, parse_date(date) if date else self.date, url or self.url)

    def _cell(self, row: Row, column: str) -> str:
        key = column.strip().lower()
        if key in row.cells:
            self.columns_found.add(column)
        value = row.cells.get(key)
        return "" if value is None else str(value).strip()
