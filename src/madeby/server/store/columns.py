"""Users' text on its way into a column or a query."""

import re
import unicodedata
from typing import Any

from sqlalchemy import Column, ColumnElement

from madeby.errors import MadebyError

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class NotFoundError(MadebyError):
    """The caller has no such scan or batch."""


def storable(text: str) -> str:
    """PostgreSQL takes no NUL, and UTF-8 has no surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def searchable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", storable(text)).casefold().split())


def holds(column: Column[Any], query: str) -> ColumnElement[bool]:
    return column.contains(searchable(query), autoescape=True)
