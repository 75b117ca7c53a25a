"""Decide which sentences the classifier may judge, and when it must abstain."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from madeby.text.prose import Prose, Sentence

MIN_WORDS = 50
_BLOCK_WORDS = 30
_ENGLISH = frozenset(
    """the of and to is that it with for this be are was were have has had you not they we i my
    your our their from by or but at on as he she his her will would can if there which what when
    about because been more its it's""".split()
)
_PLAINLY_ENGLISH_SHARE = 0.2
_MIN_FUNCTION_WORD_SHARE = 0.06
_WORD = re.compile(r"\(?[^\W\d_]+(?:[-'./][^\W\d_]+)*[^\w=(]*")
_MIN_WORDLIKE_SHARE = 0.55
_CODE_MARK = re.compile(r"[={}<>]|\w\(|\);|\w_\w")
_MAX_CODE_MARKS_A_WORD = 0.25
_MIN_DISTINCT_SHARE = 0.25
_NOT_PROSE = "Most of this is code, numbers or lists of words, and only prose can be judged."


@dataclass(frozen=True)
class Selection:
    sentences: list[Sentence]
    """What to score: empty when there is too little."""
    left_out: list[Sentence]
    obstacle: str | None
    """Why no verdict can be given, whatever the score."""


def select(prose: Prose) -> Selection:
    kept: list[Sentence] = []
    left_out: list[Sentence] = []
    reasons = Counter(
        {"Most of this is quotations, references or code, which are left out.": prose.skipped_words}
    )
    for block in _blocks(prose.sentences):
        text = " ".join(sentence.text for sentence in block)
        if reason := _unfit(text):
            reasons[reason] += max(len(text.split()), len(text) // 8)  # Chinese has no spaces.
        (left_out if reason else kept).extend(block)
    words = " ".join(sentence.text for sentence in kept).lower().split()
    obstacle = reasons.most_common(1)[0][0] if reasons.total() > len(words) else None
    if len(words) < MIN_WORDS:
        too_short = f"Too short to judge: {len(words)} words of prose, and {MIN_WORDS} are needed."
        return Selection([], prose.sentences, obstacle or too_short)
    if len(set(zip(words, words[1:], words[2:], strict=False))) < _MIN_DISTINCT_SHARE * len(words):
        return Selection([], prose.sentences, "This repeats the same words too much to be judged.")
    if _english_share(words) < _MIN_FUNCTION_WORD_SHARE:
        return Selection([], prose.sentences, _NOT_PROSE)
    return Selection(kept, left_out, obstacle)


def _blocks(sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
    """Runs of sentences long enough to tell their language."""
    start, size, remaining = 0, 0, sum(sentence.words for sentence in sentences)
    for end, sentence in enumerate(sentences, 1):
        size += sentence.words
        remaining -= sentence.words
        if end == len(sentences) or min(size, 2 * remaining) >= _BLOCK_WORDS:
            yield sentences[start:end]
            start, size = end, 0


def _unfit(text: str) -> str | None:
    words = text.lower().split()
    if len(_CODE_MARK.findall(text)) > _MAX_CODE_MARKS_A_WORD * len(words):
        return _NOT_PROSE
    if _english_share(words) >= _PLAINLY_ENGLISH_SHARE:
        return None
    wordlike = sum(bool(_WORD.fullmatch(word)) for word in words)
    if text.isascii() and wordlike < _MIN_WORDLIKE_SHARE * len(words):
        return _NOT_PROSE
    import py3langid  # Takes half a second, which plain English never pays.

    if (language := py3langid.classify(text)[0]) == "en":
        return None
    if not any(map(str.isalpha, text)):
        return _NOT_PROSE
    return f"This is not in English (language code {language}), the only language measured so far."


def _english_share(words: Sequence[str]) -> float:
    return sum(word.strip("(.,;:!?)") in _ENGLISH for word in words) / len(words)
