"""Group sentences into the token windows that the language model reads."""

from collections.abc import Sequence
from dataclasses import dataclass

from madeby.models.language_model import tokenizer

WINDOW_TOKENS = 192
_MAX_SENTENCE_TOKENS = 256


@dataclass(frozen=True, slots=True)
class Window:
    tokens: list[int]
    sentence_lengths: list[int]


def cut_windows(sentences: Sequence[str]) -> list[Window]:
    """Windows of about equal size, each of whole sentences, covering all of them in order."""
    encode = tokenizer().encode
    encoded = [encode(" " + sentence).ids[:_MAX_SENTENCE_TOKENS] for sentence in sentences]
    total = sum(map(len, encoded))
    count = -(-total // WINDOW_TOKENS)
    windows: dict[int, Window] = {}
    position = 0
    for tokens in encoded:
        index = (position + len(tokens) // 2) * count // total
        window = windows.setdefault(index, Window([], []))
        window.tokens.extend(tokens)
        window.sentence_lengths.append(len(tokens))
        position += len(tokens)
    return list(windows.values())
