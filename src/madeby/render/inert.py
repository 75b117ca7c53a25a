"""Keep users' text from steering the terminal or reordering what stands around it."""

import re

_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
# Controls other than tab and newline, bidi embeddings and overrides, and the surrogates that
# stand for undecodable bytes in file names.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    return _ACTIVE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def inert_line(text: str) -> str:
    return inert(text).replace("\n", " ").replace("\t", " ")
