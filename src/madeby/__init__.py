"""Tell whether a person or AI made it, and see the evidence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from madeby.errors import InputError, MadebyError, ModelError, UsageError

if TYPE_CHECKING:
    from madeby.document import Document
    from madeby.readers import Source
    from madeby.report import Evidence, Report, Span
    from madeby.scanner import Scanner

__all__ = [
    "Document",
    "Evidence",
    "InputError",
    "MadebyError",
    "ModelError",
    "Report",
    "Scanner",
    "Span",
    "UsageError",
    "scan",
    "scan_text",
]

# Imported on first use, so that `madeby --help` does not load the models' libraries.
_HOMES = {
    "Document": "document",
    "Evidence": "report",
    "Report": "report",
    "Span": "report",
    "Scanner": "scanner",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'madeby' has no attribute {name!r}")
    return getattr(import_module(f"madeby.{_HOMES[name]}"), name)


def scan(source: "Source", *, name: str | None = None, **options: Any) -> "Report":
    """Scan one file, given as a path or as its bytes. `options` are those of `Scanner`."""
    from madeby.scanner import Scanner

    return Scanner(**options).scan(source, name=name)


def scan_text(text: str, *, name: str = "text", **options: Any) -> "Report":
    """Scan a string. `options` are those of `Scanner`."""
    from madeby.scanner import Scanner

    return Scanner(**options).scan_text(text, name=name)
