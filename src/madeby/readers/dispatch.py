"""Hand a file to the reader of its format."""

from collections.abc import Iterator
from importlib import import_module

from madeby.document import Document, Item, Picture, Recording, Unreadable
from madeby.errors import InputError
from madeby.isolation import isolated
from madeby.readers import containers, limits, plain, tables
from madeby.readers.blocks import Extract, assemble
from madeby.readers.file import READ_ERRORS, File, failure
from madeby.readers.formats import Format

_C2PA_MARKS = (b"C2PA_Manifest", b"c2pa.signature", b"application#2Fc2pa")


def items(file: File, columns: tables.Columns) -> Iterator[Item]:
    try:
        yield from _items(file, columns)
    except READ_ERRORS as error:
        yield Unreadable(file.name, failure(error), file.sha256)


def _items(file: File, columns: tables.Columns) -> Iterator[Item]:
    file, format_ = containers.unwrap(file, columns.text)
    if format_ == "zip":
        for member in containers.members(file):
            yield from [member] if isinstance(member, Unreadable) else items(member, columns)
    elif format_ in tables.FORMATS:
        yield from tables.documents(file, format_, columns)
    elif format_ == "recording" and file.path:
        limits.check_size(file.size or 0, limits.MAX_RECORDING_BYTES)
        yield Recording(file.name, file.digest(), file.path)
    elif format_ in ("picture", "recording"):
        content = file.content
        yield (Picture if format_ == "picture" else Recording)(file.name, file.digest(), content)
    else:
        yield _document(file, format_)


def _document(file: File, format_: Format) -> Document:
    if format_ in ("plain", "markdown"):
        text, skips = plain.extract(file.content, markdown=format_ == "markdown")
    else:
        text, skips = isolated(_extract, format_, file.content)
    if not text or text.isspace():
        raise InputError("The file holds no text.")
    signed = format_ == "pdf" and any(mark in file.content for mark in _C2PA_MARKS)
    return Document(file.name, file.digest(), text, skips, file.content if signed else None)


def _extract(format_: Format, content: bytes) -> Extract:
    """Runs in the worker, so the caller never loads a parser."""
    return assemble(import_module(f"madeby.readers.{format_}").blocks(content))
