"""What readers hand to the scanner."""

import hashlib
from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    name: str
    sha256: str
    """Of the file's bytes; for a table row or a string, of the text in UTF-8."""
    text: str
    skips: tuple[tuple[int, int], ...] = ()
    """Ranges of `text` that the format itself marks as code or as a long quotation."""

    @classmethod
    def from_text(cls, text: str, name: str) -> "Document":
        # Lone surrogates cannot be written as JSON. Each becomes one "?", so offsets hold.
        content = text.encode(errors="replace")
        return cls(name, hashlib.sha256(content).hexdigest(), content.decode())


@dataclass(frozen=True)
class Unreadable:
    name: str
    error: str
    sha256: str | None = None


Item = Document | Unreadable
