"""Dates that users give, kept as ISO 8601 at the precision given: 2019, 2019-03 or 2019-03-05."""

import re
import textwrap
from datetime import date, datetime, timedelta

from dateutil import parser

from madeby.errors import InputError

_CHATBOTS_ARRIVED = "2022-11"
_MAX_CHARACTERS = 60
_YEAR = re.compile(r"(?<!\d)\d{4}(?:\d{4})?(?!\d)")
_DEFAULTS = [datetime(1, 1, 1), datetime(2, 3, 2)]


def parse_date(given: str) -> str:
    """Raises `InputError` rather than guess a century, or which number is the month."""
    given = textwrap.shorten(given, _MAX_CHARACTERS, placeholder="…")
    # A column of years with gaps is often exported as 2019.0.
    given = re.sub(r"^(\d{4})\.0$", r"\1", given)
    year = _YEAR.search(given)
    try:
        # Whatever differs between two readings with different defaults was not given.
        one, other = (parser.parse(given, default=day, ignoretz=True) for day in _DEFAULTS)
        day_first = parser.parse(given, default=_DEFAULTS[0], ignoretz=True, dayfirst=True)
    except (ValueError, OverflowError):
        year = None
    if not year or not one.year == other.year == int(year[0][:4]):
        raise InputError(f"{given!r} is not a date. Write it as YYYY-MM-DD, YYYY-MM or YYYY.")
    if year.start() > 0 and one != day_first:
        raise InputError(f"{given!r} could be day first or month first. Write it as YYYY-MM-DD.")
    if one.date() > date.today() + timedelta(days=1):
        raise InputError(f"{given!r} is in the future.")
    return one.isoformat()[: 4 if one.month != other.month else 7 if one.day != other.day else 10]


def predates_chatbots(iso_date: str | None) -> bool:
    """Whether the whole period lies before November 2022, which plain "2022" does not."""
    return iso_date is not None and f"{iso_date}-12"[:7] < _CHATBOTS_ARRIVED
