"""Take running heads, page numbers and footnotes off the pages."""

import re
from collections import Counter

from madeby.readers.pdf.lines import Line, Page

_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*(?:(?:page|p\.|seite) ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[-–—)\] ]*",
    re.I,
)
_DIGITS = re.compile(r"\d+")
_EDGE_ROWS = 3
_EDGE_SHARE = 0.15
_MARGIN_POINTS = 56
_SMALL_PRINT = 0.95
_MAX_HEAD_WORDS = 20


def main_text(pages: list[Page]) -> list[list[Line]]:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.words)
    if not sizes:
        return []
    body_size = sizes.most_common(1)[0][0]
    # Some programs mark everything as an artifact.
    trust_marks = sum(len(line.words) for page in pages for line in page.lines if line.artifact) < (
        sizes.total() / 2
    )
    repeats = Counter(key for page in pages for key in {_key(line, page) for line in page.lines})
    least_repeats = 2 if len(pages) < 6 else 3
    kept = []
    for page in pages:
        lines = [line for line in page.lines if not (trust_marks and line.artifact)]
        repeated = {id(line) for line in lines if repeats[_key(line, page)] >= least_repeats}
        for edge in (page.top, page.bottom):
            lines = _without_edge(lines, page, edge, repeated, body_size)
        kept.append(_without_footnotes(lines, body_size))
    return kept


def _key(line: Line, page: Page) -> tuple[str, int]:
    return _DIGITS.sub("#", line.text), round((line.y - page.bottom) / 4)


def _without_edge(
    lines: list[Line], page: Page, edge: float, repeated: set[int], body_size: float
) -> list[Line]:
    """Peels rows off from `edge` for as long as they are furniture."""
    for _ in range(_EDGE_ROWS):
        distance = min((abs(line.y - edge) for line in lines), default=0)
        row = [line for line in lines if abs(line.y - edge) - distance < body_size / 2]
        rest = [line for line in lines if abs(line.y - edge) - distance >= body_size / 2]
        if not row or distance > _EDGE_SHARE * (page.top - page.bottom):
            break
        gap = min((abs(line.y - edge) - distance for line in rest), default=0)
        in_margin = distance < _MARGIN_POINTS and len(rest) > 0
        if not all(
            (id(line) in repeated and len(line.words) <= _MAX_HEAD_WORDS)
            or (_PAGE_NUMBER.fullmatch(line.text) and not line.monospace)
            or (in_margin and _is_set_apart(line, gap, body_size))
            for line in row
        ):
            break
        lines = rest
    return lines


def _is_set_apart(line: Line, gap: float, body_size: float) -> bool:
    if line.size < _SMALL_PRINT * body_size:
        return gap > 1.5 * body_size
    is_title = line.size > 1.1 * body_size
    return not is_title and gap > 1.5 * body_size and line.words[-1].isdecimal()


def _without_footnotes(lines: list[Line], body_size: float) -> list[Line]:
    """A footnote is small print below the text, opening with a number that the text has raised."""
    raised = {digits for line in lines for _, digits in line.note_marks}
    if not raised:
        return lines
    small = [line for line in lines if line.size < _SMALL_PRINT * body_size]
    body = [line for line in lines if line.size >= _SMALL_PRINT * body_size]
    notes: set[int] = set()
    numbers = set()
    for first in small:
        number = _DIGITS.match(first.text)
        if number and number[0] in raised and not any(_is_under(line, first) for line in body):
            numbers.add(number[0])
            notes |= {id(first), *(id(line) for line in small if _is_under(line, first))}
    for line in lines:
        for index, digits in line.note_marks:
            if digits in numbers:
                line.words[index] = "".join(line.words[index].rsplit(digits, 1))
    return [line for line in lines if id(line) not in notes and line.text]


def _is_under(line: Line, other: Line) -> bool:
    return line.y < other.y + 1 and line.left < other.right and other.left < line.right
