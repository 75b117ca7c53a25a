"""The one flow behind every interface: bytes, reader, signals, verdict, report."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from madeby.document import Document, Item, Media, Picture, Unreadable, medium_of
from madeby.errors import InputError, ModelError, UsageError
from madeby.models.calibration import Scored
from madeby.models.trained import choose_models
from madeby.options import Options
from madeby.parallel import one_blas_thread, ordered_map
from madeby.readers import Source, read
from madeby.report import Report

if TYPE_CHECKING:
    from madeby.text.analysis import TextCheck

StrPath = str | PathLike[str]


class _Analyser(Protocol):
    def analyse(self, item: Any, /) -> Report: ...

    def score(self, item: Any, /) -> Scored | None: ...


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
        model: StrPath | Sequence[StrPath] | None = None,
        calibration: StrPath | Sequence[StrPath] | None = None,
        keys: StrPath | Sequence[StrPath] | None = None,
        archive: StrPath | None = None,
        web: str | None = None,
        trust_list: StrPath | None = None,
        text_column: str = "text",
        id_column: str = "id",
    ) -> None:
        trusted = Path(trust_list) if trust_list else None
        self._options = Options(false_alarm_rate, explain, include_text, trusted)
        self._columns = {"text_column": text_column, "id_column": id_column}
        self.models = choose_models(_paths(model), _paths(calibration))
        self._checks = list(_text_checks(_paths(keys), archive, web))

    def scan(self, source: Source, *, name: str | None = None) -> Report:
        """Scan one file, given as a path or as its bytes."""
        items = list(islice(self.read(source, name=name), 2))
        if len(items) != 1:
            raise UsageError("This input does not hold exactly one document: use scan_many.")
        return self.scan_item(items[0])

    def scan_text(self, text: str, *, name: str = "text") -> Report:
        return self.scan_item(Document.from_text(text, name))

    def scan_many(self, sources: Iterable[Source | Item] | StrPath | bytes) -> Iterator[Report]:
        """Scan files, folders, zips and tables on all cores; reports come in input order."""
        listed = [sources] if isinstance(sources, str | PathLike | bytes) else sources
        unavailable: dict[Media, str] = {}

        def scan_or_fail(item: Item) -> Report:
            """A model that cannot be had costs its own medium's inputs, and is tried only once."""
            if isinstance(item, Unreadable) or medium_of(item) not in unavailable:
                try:
                    return self.scan_item(item)
                except ModelError as error:
                    unavailable[medium_of(item)] = str(error)
            return Report.failed(item.name, unavailable[medium_of(item)], item.sha256)

        return ordered_map(scan_or_fail, (item for s in listed for item in self.read(s)))

    def read(self, source: Source | Item, *, name: str | None = None) -> Iterator[Item]:
        """The documents in `source`, one at a time, unscanned."""
        if isinstance(source, Item):
            return iter([source])
        return read(source, name=name, **self._columns)

    def scan_item(self, item: Item) -> Report:
        if isinstance(item, Unreadable):
            return Report.failed(item.name, item.error, item.sha256)
        try:
            with one_blas_thread:
                return self._analyser(item).analyse(item)
        except InputError as error:
            return Report.failed(item.name, str(error), item.sha256)

    def score(self, item: Item) -> Scored | None:
        """The classifier's raw score, which thresholds are set on; None where it must abstain."""
        if isinstance(item, Unreadable):
            raise InputError(item.error)
        return self._analyser(item).score(item)

    def _analyser(self, item: Item) -> _Analyser:
        if isinstance(item, Document):
            return self._text
        return self._pictures if isinstance(item, Picture) else self._speech

    # Each medium's libraries are loaded when its first input comes.
    @cached_property
    def _text(self) -> _Analyser:
        from madeby.text.analysis import TextAnalyser

        return TextAnalyser(self.models["text"], self._options, self._checks)

    @cached_property
    def _pictures(self) -> _Analyser:
        from madeby.image.analysis import PictureAnalyser

        return PictureAnalyser(self.models["image"], self._options)

    @cached_property
    def _speech(self) -> _Analyser:
        from madeby.speech.analysis import SpeechAnalyser

        return SpeechAnalyser(self.models["speech"], self._options)


def _paths(given: StrPath | Sequence[StrPath] | None) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else [Path(p) for p in given or ()]


def _text_checks(
    keys: Sequence[Path], archive: StrPath | None, web: str | None
) -> Iterator["TextCheck"]:
    if keys:
        from madeby.watermark.check import WatermarkCheck

        yield WatermarkCheck(keys)
    if archive:
        from madeby.archive.check import ArchiveCheck

        yield ArchiveCheck(archive)
    if web:
        from madeby.archive.web import WebCheck

        yield WebCheck(web)
