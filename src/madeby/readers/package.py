"""The XML parts of a zipped office document."""

from collections.abc import Mapping
from zipfile import ZipFile

from lxml import etree

from madeby.errors import InputError
from madeby.readers.containers import check_entry
from madeby.readers.limits import MAX_XML_BYTES

Element = etree._Element
_MAX_STYLE_DEPTH = 20


def part(archive: ZipFile, name: str) -> Element:
    """A part that is missing reads as empty."""
    if name not in archive.namelist():
        return etree.Element("missing")
    entry = archive.getinfo(name)
    check_entry(entry)
    if entry.file_size > MAX_XML_BYTES:
        raise InputError(f"The document's text expands past the limit of {MAX_XML_BYTES >> 20} MB.")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    with archive.open(entry) as stream:
        return etree.parse(stream, parser).getroot()


def attribute(element: Element | None, name: str) -> str | None:
    """By local name: namespaces differ between versions of the standards."""
    pairs = [] if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).endswith("}" + name)), None)


def lineage(name: str | None, parents: Mapping[str, str | None]) -> list[str]:
    """A style's ancestors and then the style itself."""
    names: list[str] = []
    while name is not None and name in parents and len(names) < _MAX_STYLE_DEPTH:
        names.append(name)
        name = parents[name]
    return names[::-1]
