"""Turn a text into numbers that survive case, wrapping, punctuation and disguise.

Archives hold these numbers, so every constant here is part of the store's format. For that reason
the folding does not borrow from `madeby.text`, which changes with the models.
"""

import re
import unicodedata
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]
Range = tuple[int, int]

MIN_PASSAGE_WORDS = 30
GRAM_WORDS = 6
_WINNOWING_WINDOW = 8
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

# Applied after case folding, so a letter stands for its capital too. Greek Ν and Υ look like N and
# Y but their small forms like v and u, which is why those Latin pairs are merged as well.
_SKELETON = str.maketrans(
    "авгекмнопрстухіјѕԁԛԝһӏαβεζηικμνορτυχϳօոսɑɡvu",
    "abrekmhonpctyxijsdqwhlabezhikmnoptyxjonyagny",
)
_IGNORED = "'‘’‚‛′ʼ´`*\u115f\u1160\u3164\uffa0"
_IGNORED_CATEGORIES = {"Cc", "Cf", "Cs", "Mc", "Me", "Mn"}
_HYPHENS = "-‐‑"
_UNSPACED = re.compile("[\u3041-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")
# A hyphen joins even across white space: the word may have been broken at the end of a line.
_WORD = re.compile(r"[^ -]+(?:- *+[^ -]+)*")


def _fold(character: str) -> str:
    if character.isspace():
        return " "
    if character in _IGNORED or unicodedata.category(character) in _IGNORED_CATEGORIES:
        return ""
    if character in _HYPHENS:
        return "-"
    if character in "ϲϹ":  # Unicode would turn these twins of c into sigmas.
        return "c"
    plain = unicodedata.normalize("NFKD", character).casefold()
    if plain != character:
        return "".join(map(_fold, plain))
    if not character.isalnum():
        return " "
    return f" {character} " if _UNSPACED.match(character) else character.translate(_SKELETON)


class _FoldingTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = folded = _fold(chr(code))
        return folded


_FOLDING = _FoldingTable()


class Words:
    """A text's folded words. In Chinese and Japanese each character is a word."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._folded = text.translate(_FOLDING)
        one_a_line = "\n".join(_WORD.findall(self._folded)).encode()
        self.spellings = one_a_line.translate(None, b"- ").split()
        self.ids = list(map(crc32, self.spellings))
        self.hashes: Hashes = np.array(self.ids, dtype=np.uint32)

    def __len__(self) -> int:
        return len(self.ids)

    def locate(self, first: int, last: int) -> Range:
        """Where the words `first` to `last`, both included, stand in the text as given."""
        return int(self._offsets[first, 0]), int(self._offsets[last, 1])

    @cached_property
    def _offsets(self) -> NDArray[np.intp]:
        folded_ends = np.cumsum([len(_FOLDING[ord(character)]) for character in self._text])
        spans = np.array([word.span() for word in _WORD.finditer(self._folded)])
        return np.asarray(
            np.searchsorted(folded_ends, spans - (0, 1), side="right") + np.array((0, 1))
        )


def grams(words: Hashes, size: int = GRAM_WORDS) -> NDArray[np.int64]:
    """A 47-bit hash of each run of `size` words; SQLite stores that many bits in six bytes."""
    count = max(len(words) - size + 1, 0)
    mixed = np.zeros(count, dtype=np.uint64)
    for offset in range(size):
        mixed = (mixed + words[offset : offset + count]) * _MULTIPLIER
    return (mixed >> np.uint64(17)).astype(np.int64)


def fingerprints(words: Hashes) -> NDArray[np.int64]:
    """Winnowing: the least gram of every 8 in a row, so that any 13 words in a row hold one."""
    return np.unique(sliding_window_view(grams(words), _WINNOWING_WINDOW).min(axis=1))
