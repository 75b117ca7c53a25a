"""Reduce a text to plain sentences that remember where they came from.

Wrapping, spacing, quote style and Markdown depend on the program a text passed through, not on its
author, so none of them reaches a model.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import sentencex

from madeby.ranges import Range
from madeby.text.disguise import Disguise
from madeby.text.skips import find_skips

MAX_SENTENCE_WORDS = 60
_MAX_WORD_LENGTH = 60
# The segmenter pairs brackets across all that it is given, at quadratic cost.
_SEGMENTER_WORDS = 400

_MARKUP = re.compile(
    r"^[ \t]{0,12}(?:(?:#{1,6}|[-*+•◦▪●>]|\d{1,2}[.)])[ \t]+){1,4}"
    r"|\]\([^\s()]{1,500}\)|(?:https?://|www\.)\S*[^\s.,;:)]"
    r"|</?(?:br|p|b|i|em|strong) ?/?>|\[\d[\d, –-]{0,20}\]",
    re.M,
)
_WORD = re.compile(r"[^\s\u2800]+")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ", "'")
    | dict.fromkeys("‐‑‒−", "-")
    | dict.fromkeys('"“”„‟«»*`[]|•◦▪●\\', "")
)
_RESPACE = [
    (re.compile(r"^[-_=~#]{3,}$|^#+$|(?<![^\W_])_+|_+(?![^\W_])"), ""),
    (re.compile(r"(?<=\d)–(?=\d)"), "-"),
    (re.compile(r"[—–―]+|--+"), " - "),
    # Quotation marks go; apostrophes stay, also in "it 's".
    (re.compile(r"(?<![^\W_])'(?!(?:s|t|m|d|re|ve|ll)\b)|'(?!\w)"), ""),
    (
        re.compile(r"(?<=[A-Za-z]{2}|[\w%][\d)])([,;:](?=[A-Za-z])|[.!?]+(?=[A-Z][a-z']|[AI]$))"),
        r"\1 ",
    ),
]
_CLINGS_LEFT = re.compile(r"[.,;:!?)%]+$|(?:n't|'(?:s|m|d|re|ve|ll))\b")
_CLINGS_RIGHT = re.compile(r"(?:^[($]|[^\W\d]-)$")


class Word(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    text: str
    words: int


@dataclass(frozen=True)
class Prose:
    sentences: list[Sentence]
    skipped: list[Range]
    skipped_words: int
    disguise: Disguise

    @property
    def words(self) -> int:
        return sum(sentence.words for sentence in self.sentences)

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


def read_prose(text: str, marked_skips: Iterable[Range] = ()) -> Prose:
    disguise = Disguise.find(text)
    skipped = find_skips(text, marked_skips)
    bare = _MARKUP.sub(lambda markup: " " * len(markup[0]), text)
    edges = [0, *(edge for skip in skipped for edge in skip), len(text)]
    sentences = [
        sentence
        for start, end in zip(edges[::2], edges[1::2], strict=True)
        for sentence in _sentences(_words(bare, start, end, disguise))
    ]
    skipped_words = sum(len(text[start:end].split()) for start, end in skipped)
    return Prose(sentences, skipped, skipped_words, disguise)


def _words(text: str, start: int, end: int, disguise: Disguise) -> list[Word]:
    words: list[Word] = []
    for match in _WORD.finditer(text, start, end):
        for piece in _plain(match[0], disguise):
            last = words[-1].text if words else ""
            clings = _CLINGS_LEFT.match(piece) or (
                last[-1:] in "($-" and _CLINGS_RIGHT.search(last)
            )
            if clings and 0 < len(last) < _MAX_WORD_LENGTH:
                words[-1] = Word(words[-1].start, match.end(), last + piece)
            else:
                words.append(Word(*match.span(), piece))
    return words


def _plain(word: str, disguise: Disguise) -> list[str]:
    if not word.isascii():
        word = disguise.undo(word.replace("´", "'"))
    if not word.isalnum():
        word = word.translate(_TYPOGRAPHY)
        for pattern, replacement in _RESPACE:
            word = pattern.sub(replacement, word)
    return [piece[:_MAX_WORD_LENGTH] for piece in word.split()]


def _sentences(words: list[Word]) -> Iterator[Sentence]:
    cuts = [0]
    while (offset := cuts[-1]) < len(words):
        chunk = [word.text for word in words[offset : offset + _SEGMENTER_WORDS]]
        ends = list(accumulate(len(word) + 1 for word in chunk))
        found = sentencex.get_sentence_boundaries("en", " ".join(chunk))
        inner = sorted({bisect_right(ends, b["end_index"]) for b in found} - {0, len(chunk)})
        inner = [cut for cut in inner if cut < len(chunk) - 1]
        if offset + len(chunk) == len(words) or not inner:
            inner.append(len(chunk))
        cuts += [offset + cut for cut in inner]
    previous_end = 0
    for first, last in pairwise(cuts):
        parts = -(-(last - first) // MAX_SENTENCE_WORDS)
        for a, b in pairwise(first + (last - first) * part // parts for part in range(parts + 1)):
            text = " ".join(word.text for word in words[a:b])
            yield Sentence(max(words[a].start, previous_end), words[b - 1].end, text, b - a)
            previous_end = words[b - 1].end
