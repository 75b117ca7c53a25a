"""Undo look-alike letters and hidden characters, and count them."""

import re
import unicodedata
from dataclasses import dataclass

_TWINS = dict(
    zip(
        "аеорсухіјѕԁԛԝһӏАВЕКМНОРСТХУІЈЅԚԜοϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧօոսɑɡ",
        "aeopcyxijsdqwhlABEKMHOPCTXYIJSQWocjABEZHIKMNOPTYXonuag",
        strict=True,
    )
)
# Scientists write these inside Latin words (TNFα, NF-κB), so alone they show no disguise.
_NEAR_TWINS = dict(zip("ανρικτυχкпгм", "avpiktuxknrm", strict=True))
_UNMASK = str.maketrans(_TWINS | _NEAR_TWINS)
_LATIN = re.compile(r"[A-Za-z]")
_LETTERS = re.compile(r"[^\W\d_]+")
_STYLED = re.compile("[\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d6a3]{2,}")
_INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e01ef"
)
_DROPPED = re.compile(f"[{_INVISIBLE}\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
# Joiners belong in emoji and Persian, soft hyphens and direction marks in typeset text: only
# other invisible characters next to plain Latin text count as hidden.
_HIDDEN = re.compile(f"(?<=[ -~])(?![\u00ad\u200e\u200f\u202a-\u202e]|\ufe0f\u20e3)[{_INVISIBLE}]+")
_ODD_SPACE = re.compile("(?<=[A-Za-z,.])[\u2000-\u200a\u202f\u205f\u2800\u3000](?=[A-Za-z])")
_MIN_ODD_SPACES = 3


@dataclass(frozen=True)
class Disguise:
    look_alike_words: int = 0
    hidden_characters: int = 0
    odd_spaces: int = 0

    @classmethod
    def find(cls, text: str) -> "Disguise":
        if text.isascii():
            return cls()
        mixed = sum(
            1
            for word in _LETTERS.findall(_DROPPED.sub("", text))
            if not word.isascii()
            and _LATIN.search(word)
            and not _TWINS.keys().isdisjoint(word)
            and word.translate(_UNMASK).isascii()
        )
        odd_spaces = len(_ODD_SPACE.findall(text))
        return cls(
            mixed + len(_STYLED.findall(text)),
            sum(map(len, _HIDDEN.findall(text))),
            odd_spaces if odd_spaces >= _MIN_ODD_SPACES else 0,
        )

    def undo(self, word: str) -> str:
        word = unicodedata.normalize("NFKC", _DROPPED.sub("", word).replace("ϲ", "c"))
        return _LETTERS.sub(_unmask, word) if self.look_alike_words else word


def _unmask(letters: re.Match[str]) -> str:
    latin = letters[0].translate(_UNMASK)
    return latin if latin.isascii() or _LATIN.search(letters[0]) else letters[0]
