"""What signed and unsigned statements of origin have in common."""

from typing import Literal

from pydantic import JsonValue

from madeby.report import Evidence

Origin = Literal["ai", "mixed", "human"]

ORIGIN_WORDS: dict[Origin, str] = {
    "ai": "AI generated it",
    "mixed": "AI made or edited part of it",
    "human": "a camera or recorder captured it",
}

# Left out on purpose: algorithmicMedia and algorithmicallyEnhanced cover fractals and sharpening.
_IPTC_SOURCE_TYPES: dict[str, Origin] = {
    "trainedAlgorithmicMedia": "ai",
    "compositeWithTrainedAlgorithmicMedia": "mixed",
    "compositeSynthetic": "mixed",
    "digitalCapture": "human",
    "computationalCapture": "human",
}


def source_type_origin(source_type: str) -> Origin | None:
    """The meaning of an IPTC digital source type, given as a URI or a bare term."""
    return _IPTC_SOURCE_TYPES.get(source_type.strip().rpartition("/")[2])


def shown(value: object, limit: int = 200) -> str:
    """A value from a file as one short, printable line."""
    text = str(value or "").strip()
    line = " ".join("".join(c if c.isprintable() else " " for c in text[:limit]).split())
    return line + "…" if len(text) > limit else line


def details(**values: object) -> dict[str, JsonValue]:
    """The values that are set, as text."""
    return {key: text for key, value in values.items() if (text := shown(value, 2000))}


def declaration(signal: str, origin: Origin, source: str, **values: object) -> Evidence:
    """An unsigned statement. It can accuse, but anyone can write one, so it never clears."""
    return Evidence(
        signal=signal,
        kind="declared",
        summary=f"The file says that {ORIGIN_WORDS[origin]} ({source}). This is unverified.",
        leans="human" if origin == "human" else "ai",
        supports=None if origin == "human" else origin,
        details=details(**values),
    )
