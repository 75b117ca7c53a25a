"""Recover the tokens that a model wrote from a text that has since been saved or disguised."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from madeby.errors import UsageError
from madeby.text.disguise import Disguise

_LINE_END = re.compile(r"\r\n?")
_WORD_OR_SPACE = re.compile(r"[\s\u2800]+|[^\s\u2800]+")
_WRAPPED = re.compile(r"\w[ ,]?\r?\n[a-z]|\w\u00a0\w")
_WORD_CHARACTERS = re.compile(r"\w*")
_LONGEST_WORD = 20


@lru_cache(maxsize=4)
def _parse(content: str) -> Tokenizer:
    tokenizer = Tokenizer.from_str(content)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def load_tokenizer(content: str, name: str) -> Tokenizer:
    try:
        return _parse(content)
    except Exception:  # tokenizers raises plain Exception.
        raise UsageError(f"The tokenizer in {name} is damaged.") from None


@dataclass(frozen=True)
class Reading:
    """One guess at what the model wrote, with the way back to offsets in the text as given."""

    text: str
    _here: NDArray[np.float64]
    _given: NDArray[np.float64]

    @classmethod
    def of(cls, text: str, pattern: re.Pattern[str], replace: Callable[[str], str]) -> "Reading":
        here, given = [0], [0]

        def rewrite(match: re.Match[str]) -> str:
            new = replace(match[0])
            if len(new) != len(match[0]):
                start = match.start() + here[-1] - given[-1]
                here.extend((start, start + len(new)))
                given.extend(match.span())
            return new

        rewritten = pattern.sub(rewrite, text)
        here.append(len(rewritten))
        given.append(len(text))
        return cls(rewritten, np.array(here, dtype=float), np.array(given, dtype=float))

    def tokenize(self, tokenizer: Tokenizer) -> tuple[NDArray[np.int64], list[tuple[int, int]]]:
        encoding = tokenizer.encode(self.text, add_special_tokens=False)
        return np.array(encoding.ids, dtype=np.int64), encoding.offsets

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """The range in the text as given: whole words, without the space around them."""
        passage = self.text[start:end]
        start += len(passage) - len(passage.lstrip())
        end = start + len(passage.strip())
        if self.text[start : start + 1].isalnum():
            start -= _word_length(self.text[max(0, start - _LONGEST_WORD) : start][::-1])
        if self.text[end - 1 : end].isalnum():
            end += _word_length(self.text[end : end + _LONGEST_WORD])
        first, last = np.interp([start, end], self._here, self._given)
        return round(first), round(last)


def readings(text: str) -> list[Reading]:
    """The text as it stands and, if it looks wrapped or disguised, also with that undone."""
    text = text.encode(errors="replace").decode()
    found = [Reading.of(text, _LINE_END, lambda _: "\n")]
    disguise = Disguise.find(text)

    def tidy(piece: str) -> str:
        if piece[0].isspace() or piece[0] == "\u2800":
            return "\n\n" if piece.count("\n") > 1 else " "
        return piece if piece.isascii() else disguise.undo(piece)

    if (
        disguise != Disguise()
        or _WRAPPED.search(text)
        or not unicodedata.is_normalized("NFC", text)
    ):
        found.append(Reading.of(text, _WORD_OR_SPACE, tidy))
    return found


def _word_length(text: str) -> int:
    match = _WORD_CHARACTERS.match(text)
    return match.end() if match else 0
