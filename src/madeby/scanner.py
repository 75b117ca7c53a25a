"""The one flow behind every interface: bytes, reader, signals, verdict, report."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path

from madeby.document import Document, Item, Unreadable
from madeby.errors import InputError, UsageError
from madeby.parallel import ordered_map
from madeby.readers import Source, read
from madeby.report import Report
from madeby.text.analysis import TextAnalyser, TextCheck

StrPath = str | PathLike[str]


class Scanner:
    """Holds the options for a run. Cheap to make, and safe to share between threads.

    An input that cannot be read gives a report with `error` set, never an exception.
    """

    def __init__(
        self,
        *,
        false_alarm_rate: float | None = None,
        explain: bool = False,
        include_text: bool = False,
        model: StrPath | None = None,
        calibration: StrPath | None = None,
        text_column: str = "text",
        id_column: str = "id",
    ) -> None:
        if false_alarm_rate is not None and not 0 < false_alarm_rate < 0.5:
            raise UsageError("The false-alarm rate must be over 0 and under 0.5; 0.01 means 1%.")
        checks: Sequence[TextCheck] = []
        self._columns = {"text_column": text_column, "id_column": id_column}
        self._text = TextAnalyser(
            model=Path(model) if model else None,
            calibration=Path(calibration) if calibration else None,
            false_alarm_rate=false_alarm_rate,
            explain=explain,
            include_text=include_text,
            checks=checks,
        )

    def scan(self, source: Source, *, name: str | None = None) -> Report:
        """Scan one file, given as a path or as its bytes."""
        items = list(islice(self.read(source, name=name), 2))
        if len(items) != 1:
            raise UsageError("This input does not hold exactly one document: use scan_many.")
        return self.scan_item(items[0])

    def scan_text(self, text: str, *, name: str = "text") -> Report:
        return self.scan_item(Document.from_text(text, name))

    def scan_many(self, sources: Iterable[Source | Item] | StrPath) -> Iterator[Report]:
        """Scan files, folders, zips and tables on all cores; reports come in input order."""
        listed = [sources] if isinstance(sources, str | PathLike) else sources
        return ordered_map(self.scan_item, (item for s in listed for item in self.read(s)))

    def read(self, source: Source | Item, *, name: str | None = None) -> Iterator[Item]:
        """The documents in `source`, one at a time, unscanned."""
        if isinstance(source, Item):
            return iter([source])
        return read(source, name=name, **self._columns)

    def scan_item(self, item: Item) -> Report:
        if isinstance(item, Unreadable):
            return Report.failed(item.name, item.error, item.sha256)
        try:
            return self._text.analyse(item)
        except InputError as error:
            return Report.failed(item.name, str(error), item.sha256)
