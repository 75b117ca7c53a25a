"""Cut a text wherever a passage, a sentence or a located piece of evidence starts or ends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple, TypeVar

from madeby.report import Evidence, Label, Report, Span

Tone = Label | Literal["leans"]
FLAGGED: tuple[Tone, ...] = ("ai", "leans", "edited")

_Item = TypeVar("_Item")


class Piece(NamedTuple):
    text: str
    evidence: list[Evidence]


class Stretch(NamedTuple):
    """A sentence, or what lies between two. Outside every passage it has no tone."""

    start: float
    end: float
    tone: Tone | None
    probability: float | None
    pieces: list[Piece]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def tone_of(span: Span, report: Report) -> Tone:
    """A passage may say no more than the verdict does."""
    return "leans" if span.label == "ai" and not report.accuses else span.label


def stretches(report: Report) -> list[Stretch]:
    """They cover the whole text. Passages give the tone, as they also give `ai_share`."""
    text = report.text or ""
    passages = [(int(span.start), int(span.end), span) for span in report.spans]
    sentences = [(int(span.start), int(span.end), span) for span in report.sentences or ()]
    length = len(text) or max((end for _, end, _ in passages), default=0)
    located = [(start, end, item) for item in report.evidence for start, end in item.locations]
    edges = (edge for ranges in (passages, sentences, located) for r in ranges for edge in r[:2])
    cuts = sorted({0, length, *(edge for edge in edges if 0 < edge < length)})
    slices = zip(
        pairwise(cuts),
        _covering(cuts, passages),
        _covering(cuts, sentences),
        _covering(cuts, located),
        strict=True,
    )
    found = []
    for (passage, sentence), group in groupby(slices, lambda s: (s[1][-1:], s[2][-1:])):
        parts = [(start, end, evidence) for (start, end), _, _, evidence in group]
        tone = tone_of(passage[0], report) if passage else None
        scored = sentence if report.sentences else passage
        probability = scored[0].probability if scored and tone != "skipped" else None
        pieces = [Piece(text[start:end], evidence) for start, end, evidence in parts]
        found.append(Stretch(parts[0][0], parts[-1][1], tone, probability, pieces))
    return found


def windows(report: Report) -> list[Stretch]:
    """The scored windows of a recording."""
    spans = report.sentences or ()
    return [Stretch(s.start, s.end, tone_of(s, report), s.probability, []) for s in spans]


def _covering(cuts: list[int], ranges: Sequence[tuple[int, int, _Item]]) -> Iterator[list[_Item]]:
    """For each slice between two cuts, the items whose range holds it."""
    opening = defaultdict(list)
    for start, end, item in ranges:
        opening[max(start, 0)].append((end, item))
    active: list[tuple[int, _Item]] = []
    for cut in cuts[:-1]:
        active = [(end, item) for end, item in active + opening.get(cut, []) if end > cut]
        yield [item for _, item in active]
