"""Find what the author did not write as prose: code, long quotations, references."""

import re
from collections.abc import Iterable, Iterator

from madeby.ranges import Range, merged

LONG_QUOTATION_WORDS = 40
_FENCE = re.compile(r"^[ \t]{0,8}(```|~~~)[^\n`]*\n.*?(?:^[ \t]{0,8}\1|\Z)", re.M | re.S)
_BLOCK_QUOTE = re.compile(r"(?:^[ \t]{0,3}>.*\n?)+", re.M)
_CODE_LINES = re.compile(
    r"(?:^(?=[^\n]{0,200}$)(?:[^\n]*(?:[{}]|\);|\w\([^\n()]*\):)"
    r"|[ \t]*(?:[\w.\[\]]+ [-+*]?= [^\n]*|(?:#include|import) \S+)"
    r"|[ \t]{2,}(?:return|print|raise|else:|try:)[^\n]*)[ \t\r]*(?:\n{1,2}|\Z)){3,}",
    re.M,
)
_DOUBLE_QUOTED = re.compile(r'(?<![^\s(\[—:])["“„«](?=\S)[^"“”„«»]{100,4000}(?<=\S)["”“»](?!\w)')
_SINGLE_QUOTED = re.compile(
    r"(?<![^\s(\[—:])['‘](?=[^\W\d])(?:[^'‘’]|(?<=\w)['’](?=\w)){100,4000}+(?<=\S)['’](?!\w)"
)
_REFERENCES = re.compile(
    r"^[ \t#*_\d.]{0,12}(?:references?(?: list| cited)?|bibliography|works cited|sources"
    r"|literature cited)[ \t*_:\r]{0,8}$",
    re.M | re.I,
)
_CITATION_MARK = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?://|\bdoi\b|\bn\.d\.|\bpp?\. ?\d")
_MAX_WORDS_BETWEEN_CITATIONS = 60


def find_skips(text: str, marked: Iterable[Range] = ()) -> list[Range]:
    """Sorted, disjoint ranges to leave out, with those that the file's format `marked`."""
    found = [*marked, *_references(text)]
    found += [match.span() for code in (_FENCE, _CODE_LINES) for match in code.finditer(text)]
    found += [
        match.span()
        for quoted in (_BLOCK_QUOTE, _DOUBLE_QUOTED, _SINGLE_QUOTED)
        for match in quoted.finditer(text)
        if is_long_quotation(match[0])
    ]
    return merged(found)


def is_long_quotation(quoted: str) -> bool:
    return sum(word != ">" for word in quoted.split()) >= LONG_QUOTATION_WORDS


def _references(text: str) -> Iterator[Range]:
    """A reference list runs from its heading for as long as years and links keep coming."""
    headings = list(_REFERENCES.finditer(text))
    for index, heading in enumerate(headings):
        limit = headings[index + 1].start() if index + 1 < len(headings) else len(text)
        end = heading.end()
        for mark in _CITATION_MARK.finditer(text, end, limit):
            if len(text[end : mark.start()].split()) > _MAX_WORDS_BETWEEN_CITATIONS:
                break
            end = mark.end()
        if end == heading.end():
            continue
        if len(text[end:limit].split()) <= _MAX_WORDS_BETWEEN_CITATIONS:
            end = limit
        elif (line_end := text.find("\n", end, end + 400)) >= 0:
            end = line_end
        yield heading.start(), end
