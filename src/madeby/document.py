"""What readers hand to the scanner."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Media = Literal["text", "image", "speech"]


@dataclass(frozen=True)
class Document:
    name: str
    sha256: str
    """Of the file's bytes; for a table row or a string, of the text in UTF-8."""
    text: str
    skips: tuple[tuple[int, int], ...] = ()
    """Ranges of `text` that the format itself marks as code or as a long quotation."""
    signed: bytes | None = field(default=None, repr=False)
    """The file's bytes, for a PDF that may hold Content Credentials."""

    @classmethod
    def from_text(cls, text: str, name: str) -> "Document":
        # Lone surrogates cannot be written as JSON. Each becomes one "?", so offsets hold.
        content = text.encode(errors="replace")
        return cls(name, hashlib.sha256(content).hexdigest(), content.decode())


@dataclass(frozen=True)
class Row(Document):
    """A table's row, for callers that need more of it than the text."""

    table: str = ""
    cells: Mapping[str, object] = field(default_factory=dict, repr=False, compare=False)
    """By lower-case column name."""


@dataclass(frozen=True)
class Picture:
    name: str
    sha256: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Recording:
    """Sound or video. A path lets a long one be streamed."""

    name: str
    sha256: str
    content: bytes | Path = field(repr=False)


@dataclass(frozen=True)
class Unreadable:
    name: str
    error: str
    sha256: str | None = None


Item = Document | Picture | Recording | Unreadable


def medium_of(item: Item) -> Media:
    return (
        "text" if isinstance(item, Document) else "image" if isinstance(item, Picture) else "speech"
    )
