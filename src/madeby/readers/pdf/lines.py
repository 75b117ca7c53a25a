"""A PDF's text as lines with positions, in the order they were drawn."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import addressof, c_double, c_ulong, c_ushort, create_string_buffer
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from madeby.errors import InputError
from madeby.limits import check_length
from madeby.readers.blocks import is_monospace
from madeby.readers.encoding import join_surrogates
from madeby.readers.limits import MAX_PDF_PAGES

# PDFium puts U+0002 for a hyphen that ends a line, and leaves out the line break.
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
_NOTE_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?=[.,;:)”\"]*$)")
_PLAIN = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys(map(chr, [*range(32), *range(0xE000, 0xF900), 0xFFFE, 0xFFFF]), "\ufffd")
    | dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf0fc\uf076○■", "•")
    | {"\x02": "-"}
)
_COLUMN_GAP_EMS = 1.2
_MAX_BULLET_POINTS = 7


@dataclass(slots=True)
class Line:
    """Positions are in points, turned so that the text runs left to right and `y` upwards."""

    words: list[str]
    left: float
    right: float
    y: float
    size: float
    monospace: bool
    artifact: bool
    """The PDF itself marks it as page furniture."""
    note_marks: list[tuple[int, str]] = field(default_factory=list)
    """Raised numbers: the index of the word that each is in, and its digits."""

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.words))


@dataclass
class Page:
    lines: list[Line]
    bottom: float
    top: float


class _Look(NamedTuple):
    size: float
    degrees: int
    monospace: bool
    artifact: bool


def read_pages(content: bytes) -> list[Page]:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(
                "The PDF is encrypted with a password. Save a copy without one."
            ) from None
        raise InputError("The PDF is damaged or cut short.") from None
    pages = []
    characters = 0
    with closing(document):
        if len(document) > MAX_PDF_PAGES:
            raise InputError(f"The PDF is over the limit of {MAX_PDF_PAGES:,} pages. Split it.")
        for page in document:
            with closing(page):
                text = page.get_textpage()
                characters += text.count_chars()
                check_length(characters)
                pages.append(_PageReader(page, text).read())
    return pages


class _PageReader:
    def __init__(self, page: Any, text: Any) -> None:
        self._page = page
        self._text = text.raw
        self._count = text.count_chars()
        self._looks: dict[int, _Look] = {}
        self._x, self._y = c_double(), c_double()
        self._cos, self._sin = 1.0, 0.0

    def read(self) -> Page:
        codes = (raw.FPDFText_GetUnicode(self._text, index) for index in range(self._count))
        characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        words = [(word, self._look(word.start())) for word in _WORD.finditer(characters)]
        if not words:
            return Page([], 0, 0)
        # Text at another angle than the rest is a stamp or a chart's label.
        degrees = Counter(look.degrees for _, look in words).most_common(1)[0][0]
        self._cos, self._sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        box = self._page.get_bbox()
        (left, right), (bottom, top) = map(
            sorted, zip(self._turn(*box[:2]), self._turn(*box[2:]), strict=True)
        )
        upright = [(word, look) for word, look in words if abs(look.degrees - degrees) <= 5]
        lines = [
            line
            for line in self._lines(upright)
            if bottom <= line.y <= top and line.right >= left and line.left <= right
        ]
        self._add_drawn_bullets(lines)
        return Page(lines, bottom, top)

    def _lines(self, words: list[tuple[re.Match[str], _Look]]) -> list[Line]:
        lines: list[Line] = []
        for word, look in words:
            x, y = self._origin(word.start())
            line = lines[-1] if lines else None
            text = join_surrogates(word[0]).translate(_PLAIN)
            size = max(look.size, line.size if line else 0)
            if (
                line is None
                or abs(y - line.y) > 0.6 * size
                or x < line.left - size
                or (x > line.right + _COLUMN_GAP_EMS * size and len(line.words) > 2)
            ):
                line = Line([], x, x, y, look.size, look.monospace, look.artifact)
                lines.append(line)
            elif len(line.words) == 1 and len(line.words[0]) < 4:
                # A list's or a footnote's marker has a font and a height of its own.
                line.y, line.size, line.artifact = y, look.size, look.artifact
            if number := _NOTE_NUMBER.search(word[0]):
                rise = self._origin(word.start() + number.start())[1] - line.y
                if rise > 0.15 * line.size:
                    line.note_marks.append((len(line.words), number[0]))
            line.words.append(text)
            line.right = max(line.right, self._origin(word.end() - 1)[0] + look.size / 2)
            line.monospace &= look.monospace
        return lines

    def _turn(self, x: float, y: float) -> tuple[float, float]:
        return x * self._cos + y * self._sin, y * self._cos - x * self._sin

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._text, index, self._x, self._y)
        return self._turn(self._x.value, self._y.value)

    def _look(self, index: int) -> _Look:
        drawn = raw.FPDFText_GetTextObject(self._text, index)
        key = addressof(drawn.contents) if drawn else 0
        if key not in self._looks:
            matrix = raw.FS_MATRIX()
            raw.FPDFText_GetMatrix(self._text, index, matrix)
            font = create_string_buffer(128)
            raw.FPDFText_GetFontInfo(self._text, index, font, len(font), None)
            size = raw.FPDFText_GetFontSize(self._text, index) * math.hypot(matrix.c, matrix.d)
            self._looks[key] = _Look(
                abs(size) or 1,
                round(math.degrees(math.atan2(matrix.b, matrix.a))),
                is_monospace(font.value.decode("latin-1")),
                bool(drawn) and "Artifact" in _mark_names(drawn),
            )
        return self._looks[key]

    def _add_drawn_bullets(self, lines: list[Line]) -> None:
        """Browsers draw bullets as shapes; without them a list would pass for a quotation."""
        by_height = {round(line.y): line for line in lines}
        for shape in self._page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1):
            left, bottom, right, top = shape.get_bounds()
            if 2 < right - left < _MAX_BULLET_POINTS and abs(right - left - top + bottom) < 1:
                x, y = self._turn(left, bottom)
                for height in range(round(y) - 4, round(y) + 1):
                    line = by_height.get(height)
                    if line and 0 < line.left - x < 2 * line.size and line.words[0][0] != "•":
                        line.words[0] = f"• {line.words[0]}"


def _mark_names(drawn: Any) -> Iterator[str]:
    for index in range(raw.FPDFPageObj_CountMarks(drawn)):
        name, length = (c_ushort * 16)(), c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(drawn, index), name, 32, length)
        yield bytes(name).decode("utf-16-le", "replace").rstrip("\0")
