"""Find a text's passages in an archive."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from madeby.archive.dates import predates_chatbots
from madeby.archive.fingerprints import MIN_PASSAGE_WORDS, Range, Words
from madeby.archive.passages import Aligner
from madeby.archive.store import Archive, Candidate, Source
from madeby.report import Evidence

_SOURCES_PER_PASSAGE = 5


class ArchiveCheck:
    """Safe to share between threads; sees sources that are added or removed while it lives."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self._archive = Archive(Path(folder))

    def check(self, text: str) -> list[Evidence]:
        words = Words(text)
        aligner = Aligner(words, MIN_PASSAGE_WORDS)
        copied: dict[Source, set[int]] = defaultdict(set)
        with self._archive.snapshot() as archive:
            for candidate in _promising(archive.candidates(aligner.places)):
                piece = archive.words(candidate.piece)
                if found := aligner.copied_words(piece, candidate.fingerprints):
                    copied[candidate.source] |= found
        return [
            _evidence(source, len(copied[source]), len(words), aligner.locations(copied[source]))
            for source in _worth_naming(copied)
        ]


def _rank(source: Source, size: int) -> tuple[bool, int, str, int]:
    """Sources from before chatbots come first, then the longest match, then the earliest date."""
    return not predates_chatbots(source.date), -size, source.date or "9999", source.id


def _promising(candidates: list[Candidate]) -> Iterator[Candidate]:
    """Boilerplate stands in thousands of pieces: each fingerprint gets only its best few tried."""
    tried: Counter[tuple[bool, int]] = Counter()
    for candidate in sorted(candidates, key=lambda c: _rank(c.source, len(c.fingerprints))):
        old = predates_chatbots(candidate.source.date)
        keys = [(old, fingerprint) for fingerprint in candidate.fingerprints]
        if any(tried[key] < _SOURCES_PER_PASSAGE for key in keys):
            tried.update(keys)
            yield candidate


def _worth_naming(copied: dict[Source, set[int]]) -> Iterator[Source]:
    named: Counter[int] = Counter()
    for source in sorted(copied, key=lambda source: _rank(source, len(copied[source]))):
        if any(named[word] < _SOURCES_PER_PASSAGE for word in copied[source]):
            named.update(copied[source])
            yield source


def _evidence(source: Source, copied: int, total: int, locations: list[Range]) -> Evidence:
    old = predates_chatbots(source.date)
    named = f"{source.name} ({source.url})" if source.url else source.name
    dated = f"dated {source.date}" if source.date else "which has no date"
    meaning = (
        "That is before November 2022, so they are not counted as AI."
        if old
        else "That does not show who wrote them, or which came first."
    )
    return Evidence(
        signal="archive_match",
        kind="note",
        summary=f"{copied:,} of {total:,} words also stand in {named}, {dated}. {meaning}",
        leans="human" if old else None,
        locations=locations,
        details={"source": source.name, "date": source.date, "url": source.url, "words": copied},
    )
