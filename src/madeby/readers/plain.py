"""Plain text and Markdown. The text stays as written, so offsets match the file."""

import re

from madeby.limits import MAX_CHARACTERS, check_length
from madeby.readers.blocks import Extract
from madeby.readers.encoding import decode

_LONE_RETURN = re.compile(r"\r(?!\n)")
_FRONT_MATTER = r"\A---[ \t\r]*\n[a-z_-]+:.*\n(?:.*\n){0,50}?(?:---|\.\.\.)[ \t\r]*$"
_COMMENT = r"^<!--(?:(?!<!--)[\s\S])*?-->"
_NOT_RENDERED = re.compile(f"{_FRONT_MATTER}|{_COMMENT}", re.M)
_MAX_BYTES_PER_CHARACTER = 4


def extract(content: bytes, *, markdown: bool) -> Extract:
    # Enough to go past the limit in any encoding, without decoding all of a huge file.
    text = decode(content[: (MAX_CHARACTERS + 2) * _MAX_BYTES_PER_CHARACTER])
    check_length(len(text))
    text = _LONE_RETURN.sub("\n", text)
    if not markdown:
        return Extract(text)
    return Extract(text, tuple(match.span() for match in _NOT_RENDERED.finditer(text)))
