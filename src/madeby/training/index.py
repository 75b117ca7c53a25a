"""The list of pictures or recordings that a shipped model is trained on."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel


class Entry(BaseModel):
    id: str
    path: Path
    label: Literal["human", "ai"]
    source: str
    family: str
    """Sources that share makers, subjects or speakers stay in one fold."""
    cell: tuple[int, int, int, int] | None = None


def read_index(folder: Path) -> tuple[list[Entry], dict[str, dict[str, object]]]:
    """The entries of `index.jsonl`, and what `sources.json` says of their sources."""
    lines = (folder / "index.jsonl").read_text(encoding="utf-8").splitlines()
    entries = [Entry.model_validate_json(line) for line in lines]
    sources = json.loads((folder / "sources.json").read_text(encoding="utf-8"))["train"]
    located = [entry.model_copy(update={"path": folder / entry.path}) for entry in entries]
    return located, {entry.source: sources[entry.source] for entry in entries}
