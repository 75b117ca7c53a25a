"""OpenDocument text, as it reads with every tracked change accepted."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from madeby.errors import InputError
from madeby.readers.blocks import Block, points
from madeby.readers.formats import SAVE_AS
from madeby.readers.package import Element, attribute, lineage, part

Properties = dict[str, str]
StyleFinder = Callable[[str | None], Properties]

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
_CHARACTERS = {f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_LEFT_OUT = ("tracked-changes", "note", "hidden-text", "table-of-content", "ruby-text", "number")
_PROPERTIES = ("display", "font-name", "margin-left", "text-indent")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_MAX_SPACES = 80


def blocks(content: bytes) -> Iterator[Block]:
    with ZipFile(BytesIO(content)) as archive:
        if part(archive, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise InputError("The file is encrypted with a password. Save a copy without one.")
        document = part(archive, "content.xml")
        style = _style_finder(part(archive, "styles.xml"), document)
    body = document.find("{*}body/{*}text")
    if body is None:
        raise InputError(f"This OpenDocument file is not a text document. {SAVE_AS}")
    for section in list(body.iter(f"{_TEXT}section")):
        if attribute(section, "display") == "none":
            section.clear()
    left_out = ["{*}annotation", *(_TEXT + name for name in _LEFT_OUT)]
    etree.strip_elements(body, *left_out, with_tail=False)
    for paragraph in body.iter(*_PARAGRAPHS):
        look = style(attribute(paragraph, "style-name"))
        hanging = points(look.get("text-indent", "")) < 0
        yield Block.styled(
            list(_runs(paragraph, look, style)),
            look["names"],
            0 if hanging else points(look.get("margin-left", "")),
            next(paragraph.iterancestors(f"{_TEXT}list"), None) is not None,
        )


def _runs(parent: Element, look: Properties, style: StyleFinder) -> Iterator[tuple[str, str]]:
    def shown(text: str) -> tuple[str, str]:
        return "" if look.get("display") == "none" else text, look.get("font-name", "")

    yield shown(_WHITE_SPACE.sub(" ", parent.text or ""))
    for child in parent:
        if child.tag == f"{_TEXT}s":
            yield shown(" " * min(int(attribute(child, "c") or 1), _MAX_SPACES))
        elif child.tag in _CHARACTERS:
            yield shown(_CHARACTERS[child.tag])
        elif str(child.tag).startswith(_TEXT):
            yield from _runs(child, look | style(attribute(child, "style-name")), style)
        yield shown(_WHITE_SPACE.sub(" ", child.tail or ""))


def _style_finder(*parts: Element) -> StyleFinder:
    by_name = {
        attribute(style, "name") or "": style
        for root in parts
        for style in root.iterfind("*/{*}style")
    }
    parents = {name: attribute(style, "parent-style-name") for name, style in by_name.items()}

    @cache
    def find(name: str | None) -> Properties:
        names = lineage(name, parents)
        found = {
            key: value
            for ancestor in names
            for settings in by_name[ancestor]
            for key in _PROPERTIES
            if (value := attribute(settings, key))
        }
        return found | {"names": "|".join(names).replace("_20_", " ")}

    return find
