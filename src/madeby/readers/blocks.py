"""Paragraphs as every formatted reader gives them, and the one way they become text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from madeby.limits import check_length
from madeby.text.skips import is_long_quotation

Role = Literal["prose", "code", "quote", "item"]

LIST_MARKER = re.compile(r"\s*(?:[-*•◦▪●○■–\uf000-\uf0ff]|\(?(?:\d{1,2}|[a-z])[.)])\s")
_QUOTE_INDENT_POINTS = (17, 90)
_MONOSPACE = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|cmtt|sftt| code", re.I
)
_CODE_STYLE = re.compile(r"\b(?:code|sourcecode|verbatim)\b", re.I)
_QUOTE_STYLE = re.compile(r"quote|quotation|block ?text", re.I)
_LENGTH = re.compile(r"\s*(-?\d*\.?\d+)(pt|in|cm|mm|px|em)")
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "px": 0.75, "em": 12}


class Extract(NamedTuple):
    text: str
    skips: tuple[tuple[int, int], ...] = ()


@dataclass(slots=True)
class Block:
    text: str
    role: Role = "prose"
    monospace: bool = False
    indent: float = 0
    """Of the whole paragraph, in points."""

    @classmethod
    def styled(
        cls, runs: list[tuple[str, str]], styles: str, indent: float, listed: bool
    ) -> "Block":
        """From a word processor's (text, font) runs and the names of the paragraph's styles."""
        role: Role = "item" if listed else "prose"
        if _CODE_STYLE.search(styles):
            role = "code"
        elif _QUOTE_STYLE.search(styles):
            role = "quote"
        monospace = all(map(is_monospace, {font for text, font in runs if text.strip()}))
        return cls("".join(text for text, _ in runs), role, monospace, indent)


def is_monospace(font: str) -> bool:
    return bool(_MONOSPACE.search(font))


def points(length: str) -> float:
    match = _LENGTH.match(length)
    return float(match[1]) * _POINTS[match[2]] if match else 0


def assemble(found: Iterable[Block]) -> Extract:
    blocks = []
    length = 0
    for block in found:
        if block.text.strip():
            blocks.append(block)
            length += len(block.text)
            check_length(length)
    _infer_roles(blocks)
    parts, skips, start = [], [], 0
    for role, group in groupby(blocks, lambda block: block.role):
        if role == "code":
            part = "\n".join(block.text.strip("\n") for block in group)
        else:
            part = "\n\n".join(block.text.strip() for block in group)
        if role == "code" or (role == "quote" and is_long_quotation(part)):
            skips.append((start, start + len(part)))
        parts.append(part)
        start += len(part) + 2
    return Extract("\n\n".join(parts), tuple(skips))


def _infer_roles(blocks: list[Block]) -> None:
    """A font or an indent marks code or a quotation only where the main text lacks it."""
    half = sum(len(block.text) for block in blocks) / 2
    typewritten = sum(len(block.text) for block in blocks if block.monospace) > half
    margin = seen = 0.0
    for block in sorted(blocks, key=lambda block: block.indent):
        if seen < half:
            margin = block.indent
        seen += len(block.text)
    least, most = _QUOTE_INDENT_POINTS
    for block in blocks:
        if block.monospace and not typewritten:
            block.role = "code"
        elif (
            block.role == "prose"
            and least <= block.indent - margin <= most
            and is_long_quotation(block.text)
            and not LIST_MARKER.match(block.text)
        ):
            block.role = "quote"
