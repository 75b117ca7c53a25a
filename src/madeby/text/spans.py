"""From labelled sentences to the passages of a report."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from statistics import fmean

from madeby.ranges import Range, merged
from madeby.report import Span
from madeby.text.prose import Sentence


class Coverage:
    """Tells which sentences lie mostly inside some ranges."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self._ranges = merged(ranges)
        self._totals = [0, *accumulate(end - start for start, end in self._ranges)]

    def __contains__(self, sentence: Sentence) -> bool:
        inside = self._before(sentence.end) - self._before(sentence.start)
        return 2 * inside > sentence.end - sentence.start

    def _before(self, offset: int) -> int:
        begun = bisect_left(self._ranges, (offset,))
        return self._totals[begun] - max(0, self._ranges[begun - 1][1] - offset) if begun else 0


def join_spans(sentences: Sequence[Span], skipped: Iterable[Range]) -> list[Span]:
    """In order, with neighbours of one label made one."""
    parts = [*sentences, *(Span(start=start, end=end, label="skipped") for start, end in skipped)]
    passages = []
    for label, group in groupby(sorted(parts, key=lambda s: s.start), lambda span: span.label):
        run = list(group)
        chances = [span.probability for span in run if span.probability is not None]
        chance = fmean(chances) if chances else None
        passages.append(Span(start=run[0].start, end=run[-1].end, label=label, probability=chance))
    return passages
