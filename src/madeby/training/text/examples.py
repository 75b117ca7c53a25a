"""A labelled text as the trainer sees it: plain sentences, each with a class."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from madeby.text.classes import Authorship
from madeby.text.prose import read_prose
from madeby.text.windows import Window, cut_windows


@dataclass(frozen=True)
class Example:
    id: str
    source: str
    family: str
    """Examples of one family share authors, prompts or originals, and stay in one fold."""
    sentences: list[str]
    labels: list[Authorship]
    rewritten: bool = False
    non_native: bool = False
    natural: bool = True
    """False once altered or picked for being hard: such texts never set a threshold."""
    weight: float = 1.0

    @cached_property
    def windows(self) -> list[Window]:
        return cut_windows(self.sentences)

    @property
    def label(self) -> Authorship | None:
        """The class of the whole text; None when it is mixed."""
        return self.labels[0] if len(set(self.labels)) == 1 else None

    def part(self, start: int, end: int | None = None) -> "Example":
        return replace(self, sentences=self.sentences[start:end], labels=self.labels[start:end])

    def excerpt(self, windows: int, rng: random.Random) -> "Example":
        """A run of at most that many windows; more often than not, the opening."""
        sizes = [len(window.sentence_lengths) for window in self.windows]
        first = rng.randrange(max(1, len(sizes) - windows + 1)) if rng.random() < 0.6 else 0
        return self.part(sum(sizes[:first]), sum(sizes[: first + windows]))


def label_sentences(
    text: str, label: Authorship, ai_spans: Sequence[Sequence[int]] = ()
) -> tuple[list[str], list[Authorship]]:
    """Each sentence has `label`, unless most of it lies in `ai_spans`."""
    sentences = read_prose(text).sentences
    labels = [
        Authorship.AI
        if 2 * sum(max(0, min(s.end, end) - max(s.start, start)) for start, end in ai_spans)
        > s.end - s.start
        else label
        for s in sentences
    ]
    return [sentence.text for sentence in sentences], labels


def lot(key: str) -> float:
    """A number in [0, 1) fixed by `key`, so that a sample grows without reshuffling."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:6]) / 2**48
