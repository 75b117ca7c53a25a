"""Put lines in reading order and join them into paragraphs."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from madeby.readers.blocks import LIST_MARKER, Block
from madeby.readers.pdf.lines import Line

_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]]*$")
_MIN_COLUMN_LINES = 8
_MIN_COLUMN_WORDS = 4
_NEIGHBOURS = 3


def paragraphs(pages: list[list[Line]]) -> Iterator[Block]:
    """Lines within a paragraph are joined by "\\n", for the hyphens to be mended."""
    columns = [column for page in pages for column in _columns(_in_reading_order(page))]
    spacings = [(a.y - b.y) / a.size for column in columns for a, b in pairwise(column)]
    spacing = median(spacings) if spacings else 1
    placed: list[tuple[Line, float]] = []
    for column in columns:
        margin = min(line.left for line in column)
        width = max(line.right for line in column) - margin
        for index, line in enumerate(column):
            if index:
                near = column[max(0, index - 1 - _NEIGHBOURS) : index + _NEIGHBOURS]
                starts = _starts_paragraph(column[index - 1], line, near, width, spacing)
            else:
                starts = bool(placed) and not _runs_on(placed[-1][0], line)
            if starts:
                yield _block(placed)
                placed = []
            placed.append((line, line.left - margin))
    if placed:
        yield _block(placed)


def _block(placed: list[tuple[Line, float]]) -> Block:
    return Block(
        "\n".join(line.text for line, _ in placed),
        monospace=all(line.monospace for line, _ in placed),
        indent=min(indent for _, indent in placed),
    )


def _in_reading_order(lines: list[Line]) -> Iterator[Line]:
    """Most programs draw one column after the other; some draw across both, row by row."""
    if not lines:
        return
    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2

    def side(line: Line) -> int:
        return -1 if line.right < middle + line.size else int(line.left > middle - line.size)

    for beside, group in groupby(lines, lambda line: side(line) != 0):
        run = list(group)
        crossings = sum(side(a) != side(b) for a, b in pairwise(run))
        if (
            beside
            and len(run) >= _MIN_COLUMN_LINES
            and crossings > len(run) / 2
            and median(len(line.words) for line in run) >= _MIN_COLUMN_WORDS
        ):
            run.sort(key=side)
        yield from run


def _columns(lines: Iterator[Line]) -> Iterator[list[Line]]:
    """Runs of lines that go down the page, with the pieces of each row put back together."""
    column: list[Line] = []
    for line in lines:
        last = column[-1] if column else None
        if last and abs(line.y - last.y) < last.size / 2 and line.left > last.left:
            last.words += line.words
            last.right = line.right
            last.monospace &= line.monospace
        elif last and line.y > last.y:
            yield column
            column = [line]
        else:
            column.append(line)
    if column:
        yield column


def _runs_on(last: Line, line: Line) -> bool:
    """Whether a paragraph goes on in the next column or page."""
    return (
        not _SENTENCE_END.search(last.text)
        and _same_type(last, line)
        and len(last.words) >= _MIN_COLUMN_WORDS
        and not line.text.startswith("•")
        and (len(line.words) > 2 or not line.text[0].isupper() or line.text.endswith("."))
    )


def _same_type(a: Line, b: Line) -> bool:
    return abs(a.size - b.size) < 0.1 * a.size and a.monospace == b.monospace


def _starts_paragraph(
    last: Line, line: Line, near: list[Line], width: float, spacing: float
) -> bool:
    if not _same_type(last, line) or last.y - line.y > 1.25 * spacing * last.size:
        return True
    aligned = [other.right for other in near if abs(other.left - last.left) < last.size]
    room = max(line.right, *aligned) - last.right
    next_word_fits = room > (len(line.words[0]) + 3) * 0.65 * line.size
    if next_word_fits or last.right - last.left < width / 3 or line.text.startswith("•"):
        return True
    moved = abs(line.left - last.left) > last.size and (line.left > last.left or room > last.size)
    return bool(_SENTENCE_END.search(last.text) and (moved or LIST_MARKER.match(line.text)))
