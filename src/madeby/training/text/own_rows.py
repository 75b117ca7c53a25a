"""Read the texts that models wrote for this project (`data/writing`)."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from madeby.training.text.public_rows import Row, family_of


def read_own_rows(folder: Path, originals: Mapping[str, Row]) -> Iterator[Row]:
    for path in sorted(folder.glob("*.jsonl")):
        for entry in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if "edits" not in entry:
                twin = originals.get(entry["mirrors"])
                yield entry | {
                    "source": "own_mirrors",
                    "family": family_of(twin["source"]) if twin else f"own_{entry['domain']}",
                    "label": "ai",
                    "attack": "humanizer" if entry["style"] == "humanizer" else None,
                }
            elif original := originals.get(entry["original"]):
                text, spans = _apply(original["text"], entry["edits"])
                corrected = entry["style"] in ("grammar", "wording")
                yield original | {
                    "id": f"{path.stem}-{original['id']}",
                    "source": f"own_{entry['style']}" if corrected else "own_infills",
                    "original_source": original["source"],
                    "label": "polished" if corrected else "mixed",
                    "text": text,
                    "spans": None if corrected else spans,
                }


def _apply(original: str, edits: list[tuple[int, int, str]]) -> tuple[str, list[tuple[int, int]]]:
    text, position, spans = "", 0, []
    for start, end, replacement in edits:
        text += original[position:start]
        spans.append((len(text), len(text) + len(replacement)))
        text, position = text + replacement, end
    return text + original[position:], spans
