"""Statistics of words and sentence lengths, each made independent of the text's length."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from madeby.ranges import Range

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_RICHNESS_WORDS = 50
_REPEAT_REACH_WORDS = 100
LONGEST_PHRASE = 4


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def phrases_of(words: Sequence[str], size: int) -> list[str]:
    return [" ".join(words[i : i + size]) for i in range(len(words) - size + 1)]


def measure(sentences: Sequence[str]) -> dict[str, float]:
    words = words_of(" ".join(sentences))
    lengths = np.array([sentence.count(" ") + 1 for sentence in sentences])
    return {
        "sentence_length_burstiness": float(lengths.std() / lengths.mean()),
        "vocabulary_richness": 1 - _share_seen_within(words, _RICHNESS_WORDS),
        "repeated_phrases": _share_seen_within(phrases_of(words, 3), _REPEAT_REACH_WORDS),
    }


def per_thousand_words(count: int, words: int) -> float:
    return 1000 * count / words


def most_repeated(sentences: Sequence[str]) -> list[str]:
    counts = Counter(p for s in sentences for p in phrases_of(words_of(s), LONGEST_PHRASE))
    return [phrase for phrase, count in counts.most_common(3) if count > 1]


def locate(phrases: Iterable[str], text: str, within: Iterable[Range]) -> list[tuple[str, Range]]:
    """Where the phrases stand in those ranges of the user's own text; the longest match wins."""
    if not (wanted := set(phrases)):
        return []
    openers = {phrase.partition(" ")[0] for phrase in wanted}
    found: list[tuple[str, Range]] = []
    for start, end in within:
        matches = list(_WORD.finditer(text, start, end))
        words = [match[0].lower().replace("’", "'") for match in matches]
        free = 0
        for first, word in enumerate(words):
            if word not in openers or first < free:
                continue
            for last in range(min(first + LONGEST_PHRASE, len(words)), first, -1):
                if (phrase := " ".join(words[first:last])) in wanted:
                    found.append((phrase, (matches[first].start(), matches[last - 1].end())))
                    free = last
                    break
    return found


def _share_seen_within(items: Sequence[str], reach: int) -> float:
    last_seen: dict[str, int] = {}
    repeats = 0
    for position, item in enumerate(items):
        repeats += item in last_seen and position - last_seen[item] <= reach
        last_seen[item] = position
    return repeats / max(1, len(items))
