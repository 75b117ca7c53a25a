"""A labelled text as the trainer sees it: plain sentences, each with a class."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from madeby.ranges import Range
from madeby.text.classes import Authorship
from madeby.text.prose import Sentence
from madeby.text.spans import Coverage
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
    def sentence_tokens(self) -> NDArray[np.int64]:
        return np.concatenate([window.sentence_lengths for window in self.windows])

    @property
    def words(self) -> int:
        return sum(sentence.count(" ") + 1 for sentence in self.sentences)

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
    sentences: Sequence[Sentence], label: Authorship, ai_spans: Iterable[Range]
) -> list[Authorship]:
    """Each sentence has `label`, unless most of it lies in `ai_spans`."""
    by_ai = Coverage(ai_spans)
    return [Authorship.AI if sentence in by_ai else label for sentence in sentences]


def lot(key: str) -> float:
    """A number in [0, 1) fixed by `key`, so that a sample grows without reshuffling."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:6]) / 2**48
