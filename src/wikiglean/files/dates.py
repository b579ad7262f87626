"""Dates as people type them."""

import re
import warnings
from datetime import UTC, datetime

from dateutil import parser

from wikiglean.errors import InputError

_YEAR_FIRST = re.compile(r"\s*\d{4}")
_LEAP_YEAR = datetime(4, 1, 1)  # marks a date that gives no year


def parse_date(text: str, *, day_first: bool | None = None) -> datetime:
    """A moment in UTC; parts left out are the earliest possible ("May 2020" is its first midnight).

    01/02/2024 is refused unless `day_first` says which way it reads.
    """
    if _YEAR_FIRST.match(text):
        day_first = False
    readings = {_read(text, way) for way in ((True, False) if day_first is None else (day_first,))}
    if len(readings) > 1:
        spelled = " or ".join(f"{reading:%Y-%m-%d}" for reading in sorted(readings))
        raise InputError(f"The date {text!r} is ambiguous. Write {spelled}.")
    return readings.pop()


def _read(text: str, day_first: bool) -> datetime:
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            moment = parser.parse(text[:100], dayfirst=day_first, default=_LEAP_YEAR)
        if moment.year == _LEAP_YEAR.year:
            raise ValueError("no year")
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError, parser.UnknownTimezoneWarning):
        raise InputError(f"Cannot read {text[:60]!r} as a date. Write it like 2024-05-31.") from None
