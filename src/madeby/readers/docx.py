"""Word documents, as they read with every tracked change accepted."""

import posixpath
from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from madeby.errors import InputError
from madeby.readers.blocks import Block, points
from madeby.readers.package import Element, attribute, lineage, part

Properties = dict[str, str]

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")
_TWIPS_PER_POINT = 20


def blocks(content: bytes) -> Iterator[Block]:
    with ZipFile(BytesIO(content)) as archive:
        main = _main_part(archive)
        body = part(archive, main).find("{*}body")
        styles = part(archive, posixpath.join(posixpath.dirname(main), "styles.xml"))
    if body is None:
        raise InputError("The file is damaged: the document has no body.")
    w = str(body.tag).removesuffix("body")
    # Text boxes are stored twice, the second time under Fallback.
    etree.strip_elements(body, "{*}Fallback", f"{w}rt")
    style = _style_finder(styles)
    runs: list[tuple[str, str]] = []
    for paragraph in body.iter(f"{w}p"):
        settings = paragraph.find(f"{w}pPr")
        own = _properties(settings)
        shared = style(None) | style(own.get("pStyle"))
        if shared.get("names", "").lower().rpartition("|")[2].startswith("toc "):
            continue
        for run in _runs(paragraph, w):
            direct = _properties(run.find(f"{w}rPr"))
            look = shared | (style(direct["rStyle"]) if "rStyle" in direct else {}) | direct
            if look.get("vanish", "0") in _OFF:
                runs.append((_text(run, w), look.get("font", "")))
        mark = _properties(None if settings is None else settings.find(f"{w}rPr"))
        if "del" in mark or "moveFrom" in mark:
            continue  # With its end mark deleted, a paragraph runs into the next.
        look = shared | own
        listed = look.get("numId", "0") != "0" or "List" in look.get("names", "")
        yield Block.styled(runs, look.get("names", ""), _indent(look.get("indent", "0")), listed)
        runs = []
    yield Block.styled(runs, "", 0, False)


def _main_part(archive: ZipFile) -> str:
    for relation in part(archive, "_rels/.rels"):
        if relation.get("Type", "").endswith("/officeDocument"):
            return relation.get("Target", "").lstrip("/")
    return "word/document.xml"


def _runs(parent: Element, w: str) -> Iterator[Element]:
    for child in parent:
        if child.tag == f"{w}r":
            yield child
        elif child.tag not in (f"{w}del", f"{w}moveFrom", f"{w}pPr", f"{w}p"):
            yield from _runs(child, w)


def _text(run: Element, w: str) -> str:
    return "".join(
        child.text or "" if child.tag == f"{w}t" else _CHARACTERS.get(_local_name(child), "")
        for child in run
    )


def _local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _properties(settings: Element | None) -> Properties:
    found = {}
    for child in () if settings is None else settings:
        name = _local_name(child)
        if name == "rFonts":
            name, value = "font", attribute(child, "asciiTheme") or attribute(child, "ascii")
        elif name == "ind":
            # A hanging indent sets off a list item or a reference, not a quotation.
            left = attribute(child, "left") or attribute(child, "start")
            name, value = "indent", "0" if attribute(child, "hanging") not in (None, "0") else left
        elif name == "numPr":
            name, value = "numId", attribute(child.find("{*}numId"), "val")
        else:
            value = attribute(child, "val") or "1"
        if value is not None:
            found[name] = value
    return found


def _indent(length: str) -> float:
    return int(length) / _TWIPS_PER_POINT if length.isdecimal() else points(length)


def _style_finder(styles: Element) -> Callable[[str | None], Properties]:
    """Looks up a style's properties, inherited ones included; None gives the defaults."""
    by_id = {attribute(style, "styleId") or "": style for style in styles.iterfind("{*}style")}
    parents = {name: attribute(style.find("{*}basedOn"), "val") for name, style in by_id.items()}

    @cache
    def find(name: str | None) -> Properties:
        if name is None:
            return _properties(styles.find("{*}docDefaults/{*}rPrDefault/{*}rPr")) | find("Normal")
        found: Properties = {}
        names = []
        for style in map(by_id.__getitem__, lineage(name, parents)):
            found |= _properties(style.find("{*}pPr")) | _properties(style.find("{*}rPr"))
            names.append(attribute(style.find("{*}name"), "val") or "")
        return found | {"names": "|".join(names) or name}

    return find
