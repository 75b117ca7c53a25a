"""Rich Text Format. The libraries for it keep deleted and hidden text, and lose styles."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

from madeby.errors import InputError
from madeby.readers.blocks import Block
from madeby.readers.encoding import join_surrogates

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\(?P<symbol>.)|(?P<brace>[{}])",
    re.S,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")
_LEFT_OUT = frozenset(
    b"info colortbl pict object header headerl headerr headerf footer footerl footerr footerf "
    b"footnote annotation fldinst listtext pntext nonshppict shprslt xe tc NeXTGraphic".split()
)
_CHARACTERS = {
    b"line": "\n", b"tab": "\t", b"emdash": "—", b"endash": "–", b"bullet": "•",
    b"lquote": "‘", b"rquote": "’", b"ldblquote": "“", b"rdblquote": "”",
    b"emspace": " ", b"enspace": " ", b"qmspace": " ", b"~": "\xa0", b"_": "-",
}  # fmt: skip
_PARAGRAPH_ENDS = frozenset([b"par", b"cell", b"nestcell", b"sect", b"page", b"\n", b"\r"])
_CODE_PAGES = {
    77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258,
    177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip
_CHARACTER_SETTINGS = (b"f", b"v", b"deleted")
_PARAGRAPH_SETTINGS = (b"s", b"li", b"fi", b"ls")
_SETTINGS = frozenset([*_CHARACTER_SETTINGS, *_PARAGRAPH_SETTINGS, b"uc"])
_MAX_DEPTH = 1000
_TWIPS_PER_POINT = 20


@dataclass
class _Group:
    destination: bytes
    settings: dict[bytes, int]


def blocks(content: bytes) -> Iterator[Block]:
    return _Reader().read(content)


class _Reader:
    def __init__(self) -> None:
        self.group = _Group(b"", {})
        self.runs: list[tuple[str, str]] = []
        self.names: dict[tuple[bytes, int], str] = {}
        self.code_page = 1252
        self.font_code_pages: dict[int, int] = {}
        self.default_font = 0
        self.substitutes = 0
        """Bytes still to drop: each \\u is followed by a stand-in for old readers."""

    def read(self, content: bytes) -> Iterator[Block]:
        outer: list[_Group] = []
        position = content.index(b"{")
        while token := _TOKEN.search(content, position):
            position = token.end()
            word = token["word"] or token["symbol"]
            if token["brace"] == b"{":
                if len(outer) >= _MAX_DEPTH:
                    raise InputError(f"The RTF is nested past the limit of {_MAX_DEPTH:,} deep.")
                outer.append(self.group)
                self.group = _Group(self.group.destination, self.group.settings.copy())
                self.substitutes = 0
            elif token["brace"]:
                if len(outer) == 1:
                    yield self.paragraph()
                    return
                self.group = outer.pop()
                self.substitutes = 0
            elif word == b"bin":
                position += max(0, int(token["number"] or 0))
            elif self.group.destination == b"*":
                continue
            elif word is None:
                self.add_bytes(token["text"])
            elif word not in _PARAGRAPH_ENDS:
                self.control(word, int(token["number"] or 1))
            elif not self.group.destination and not self.group.settings.get(b"deleted"):
                yield self.paragraph()
        raise InputError("The file is damaged or cut short: its end is missing.")

    def control(self, word: bytes, number: int) -> None:
        settings = self.group.settings
        if word in _SETTINGS:
            settings[word] = number
        elif word in (b"plain", b"pard"):
            for name in _CHARACTER_SETTINGS if word == b"plain" else _PARAGRAPH_SETTINGS:
                settings.pop(name, None)
        elif word == b"u":
            self.add(chr(number % 2**16))
            self.substitutes = max(0, settings.get(b"uc", 1))
        elif word in _CHARACTERS and self.substitutes:
            self.substitutes -= 1
        elif word in _CHARACTERS:
            self.add(_CHARACTERS[word])
        elif word == b"*" or word in _LEFT_OUT:
            self.group.destination = b"*"
        elif word in (b"fonttbl", b"stylesheet"):
            self.group.destination = b"f" if word == b"fonttbl" else b"s"
        elif word == b"fcharset" and number in _CODE_PAGES:
            self.font_code_pages[self.font] = _CODE_PAGES[number]
        elif word == b"ansicpg":
            self.code_page = number
        elif word == b"deff":
            self.default_font = number

    @property
    def font(self) -> int:
        return self.group.settings.get(b"f", self.default_font)

    def add_bytes(self, escaped: bytes) -> None:
        raw = _ESCAPE.sub(lambda m: bytes([int(m[1], 16)]) if m[1] else m[2] or b"", escaped)
        raw, self.substitutes = raw[self.substitutes :], max(0, self.substitutes - len(raw))
        self.add(raw.decode(_codec(self.font_code_pages.get(self.font, self.code_page)), "replace"))

    def add(self, text: str) -> None:
        settings = self.group.settings
        if table := self.group.destination:
            key = (table, settings.get(table, 0))
            self.names[key] = (self.names.get(key, "") + text)[:100]
        elif not settings.get(b"v") and not settings.get(b"deleted"):
            self.runs.append((text, self.names.get((b"f", self.font), "")))

    def paragraph(self) -> Block:
        settings = self.group.settings
        block = Block.styled(
            self.runs,
            self.names.get((b"s", settings.get(b"s", 0)), ""),
            0 if settings.get(b"fi", 0) < 0 else settings.get(b"li", 0) / _TWIPS_PER_POINT,
            b"ls" in settings,
        )
        self.runs = []
        # \u counts in UTF-16, so an emoji arrives as two halves.
        block.text = join_surrogates(block.text)
        return block


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup("mac_roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        return "cp1252"
