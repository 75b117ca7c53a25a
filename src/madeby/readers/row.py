"""A table's row, for callers that need more of it than the text."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from madeby.document import Document


@dataclass(frozen=True)
class Row(Document):
    table: str = ""
    cells: Mapping[str, object] = field(default_factory=dict, repr=False, compare=False)
    """By lower-case column name."""
