"""Join a paragraph's lines, telling "exam-/ple" from "well-/known"."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

from madeby.readers.blocks import Block

_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-‐]\s*\n([^\W\d_]+)")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Lines also break, with no space, after these.
_TIGHT_BREAK = re.compile(r"(?<=\S[-‐–—/])\n|\xad\n")
_SUSPENDED = ("and", "or")


def mend(blocks: list[Block]) -> Iterator[Block]:
    blocks = _join_split_words(blocks)
    text = "\n\n".join(block.text for block in blocks).lower()
    breaks = _BROKEN.findall(text)
    whole = set(_WORD.findall(_BROKEN.sub(" ", text))) if breaks else set()
    compounds = {pair for word in whole for pair in pairwise(word.split("-"))}
    # Word processors and browsers hyphenate only if asked, so each hyphen may be the author's.
    splits = sum(_is_word(a + b) and not (_is_word(a) and _is_word(b)) for a, b in breaks)
    hyphenates = splits > len(breaks) / 5

    def join(match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        if second in _SUSPENDED and not _is_word(first + second):
            return f"{match[1]}- {match[2]}" if (first, second) not in compounds else match[0]
        if (first, second) in compounds or (match[2][0].isupper() and not match[1].isupper()):
            keep = True
        elif first + second in whole:
            keep = False
        elif _is_word(first + second):
            keep = not hyphenates and _is_word(first) and _is_word(second)
        else:
            keep = not hyphenates or (_is_word(first) and _is_word(second))
        return match[1] + "-" * keep + match[2]

    for block in blocks:
        joined = _TIGHT_BREAK.sub("", _BROKEN.sub(join, block.text)).replace("\n", " ")
        yield replace(block, text=joined)


def _join_split_words(blocks: list[Block]) -> list[Block]:
    """No paragraph ends in the middle of a word, whatever the layout suggests."""
    joined: list[Block] = []
    for block in blocks:
        if joined and re.search(r"\w[-‐\xad]$", joined[-1].text[-2:]) and block.text[0].islower():
            joined[-1].text += f"\n{block.text}"
        else:
            joined.append(block)
    return joined


def _is_word(word: str) -> bool:
    return word in _english()


@cache
def _english() -> Container[str]:
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary
