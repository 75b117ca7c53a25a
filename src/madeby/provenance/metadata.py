"""A file's unsigned metadata, in one shape for every format."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from madeby.provenance.xmp import read_xmp

_MAX_JSON = 8 * 2**20
_ESCAPE = re.compile(rb"\\x([0-9a-f]{2})")


@dataclass
class Metadata:
    text: dict[str, str] = field(default_factory=dict)
    """Named texts, under the names that they would have as PNG chunks."""
    exif: dict[str, str] = field(default_factory=dict)
    xmp: dict[str, str] = field(default_factory=dict)
    damaged: list[str] = field(default_factory=list)

    @classmethod
    def from_tags(cls, tags: Mapping[str, str]) -> "Metadata":
        """From the tags of a sound or video container, under FFmpeg's names in any case."""
        lower = {name.lower(): value for name, value in tags.items()}
        metadata = cls(lower | ({"AIGC": lower["aigc"]} if "aigc" in lower else {}))
        metadata.add_comment(lower.get("comment", ""))
        metadata.add_xmp(lower.get("xmp", "").encode(errors="replace"))
        # FFmpeg gives ID3's private frames with their control and non-ASCII bytes escaped.
        escaped = lower.get("id3v2_priv.xmp", "").encode(errors="replace")
        metadata.add_xmp(_ESCAPE.sub(lambda match: bytes.fromhex(match[1].decode()), escaped))
        return metadata

    def add_comment(self, comment: str) -> None:
        """Where a format has one text, generators put their settings or all their chunks in it."""
        if comment:
            chunks = {
                name: value if isinstance(value, str) else json.dumps(value)
                for name, value in json_object(comment).items()
            }
            self.text = {"parameters": comment} | chunks | self.text

    def add_xmp(self, packet: bytes) -> None:
        try:
            self.xmp |= read_xmp(packet)
        except ValueError:
            self.damaged.append("XMP")


def json_object(value: object) -> dict[str, Any]:
    """`value` if it is a dictionary or the JSON text of one; otherwise an empty one."""
    try:
        value = json.loads(value) if isinstance(value, str) and len(value) < _MAX_JSON else value
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
