"""Keyed text watermarks: make keys, mark text, and test text for a mark."""

from madeby.report import Evidence

MAKERS_MARKS_NOTE = Evidence(
    signal="vendor_watermarks",
    kind="note",
    summary="Gemini's and Claude's watermarks need their makers' secret keys and were not checked.",
)
