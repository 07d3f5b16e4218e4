"""Dates as people type them. What could be read in two ways is never guessed."""

import calendar
import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from anyascii import anyascii

from kyb.domain.errors import BadInput
from kyb.domain.value import now

DATE_FORMAT = re.compile(r"\b(dd?|mm?|yyyy)([-/. ](dd?|m{1,3}|yy(yy)?)){1,2}\b", re.IGNORECASE)
"""As a header may state it: `DOB (DD/MM/YYYY)`."""

_EARLIEST_YEAR = 1880
_MONTHS = [name.lower() for name in calendar.month_name[1:]]
_TIME_OF_DAY = re.compile(r"[ t]\d\d?:\d\d.*")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")

_AMBIGUOUS = "could be day or month first, so only its year is used; give --date-order dmy or mdy"
_YEAR_ALONE = "is not a whole date, so only its year is used"
_UNREADABLE = "is not a birth date with a year of four digits, so it is left out"


class BirthDate(NamedTuple):
    iso: str | None
    """`1970`, `1970-05` or `1970-05-21`."""
    doubt: str | None = None
    """Why some of the cell was left out."""


def stated_order(title: str) -> str | None:
    if stated := DATE_FORMAT.search(title):
        return {"d": "dmy", "m": "mdy"}.get(stated[0][0].lower())
    return None


def read_birth_date(text: str, order: str | None) -> BirthDate:
    """`order` is `dmy` or `mdy`, and settles only a date that could be either."""
    text = _plain(text)
    years = _YEAR.findall(text)
    if len(years) != 1 or not _EARLIEST_YEAR <= int(years[0]) <= now().year:
        return BirthDate(None, _UNREADABLE)
    [year] = years
    readings = {
        "-".join([year, *(f"{part:02}" for part in month_and_day)])
        for month_and_day in _months_and_days(text, year)
        if _has_passed(int(year), *month_and_day)
    }
    if not readings:
        return BirthDate(year, _YEAR_ALONE)
    if len(readings) == 1:
        return BirthDate(readings.pop())
    if order is None:
        return BirthDate(year, _AMBIGUOUS)
    first, second = map(int, re.findall(r"\d+", text)[:2])
    month, day = (second, first) if order == "dmy" else (first, second)
    return BirthDate(f"{year}-{month:02}-{day:02}")


def read_day(text: str, order: str | None) -> date:
    """A whole day, past or future. Raises `BadInput` with the rest of a sentence about the cell."""
    text = _plain(text)
    years = _YEAR.findall(text)
    if len(years) != 1 or not _EARLIEST_YEAR <= int(years[0]) <= now().year + 100:
        raise BadInput("is not a date with a year of four digits; write it as 2026-03-21")
    readings = _months_and_days(text, years[0])
    if order and len(readings) == 2:
        readings = [readings[1] if order == "dmy" else readings[0]]
    days = set()
    for month_and_day in readings:
        with suppress(ValueError, TypeError):
            days.add(date(int(years[0]), *month_and_day))
    if len(days) > 1:
        raise BadInput("could be day or month first; give --date-order dmy or mdy")
    if not days:
        raise BadInput(f"is not a day of the calendar{f', read as {order}' if order else ''}")
    return days.pop()


def _plain(text: str) -> str:
    text = _TIME_OF_DAY.sub("", anyascii(text[:100]).lower().strip(" '"))
    return re.sub(r"^(\d{4})([01]\d)([0-3]\d)$", r"\1-\2-\3", text)


def _months_and_days(text: str, year: str) -> list[list[int]]:
    """Each way to read what stands beside the year: as nothing, a month, or a month and a day."""
    rest = re.sub(r"(?<=\d)(st|nd|rd|th)\b|\bof\b", "", text.replace(year, " "))
    numbers = [int(digits) for digits in re.findall(r"\d+", rest)]
    names = re.findall("[a-z]+", rest)
    if len(numbers) + len(names) > 2 or len(names) > 1 or any(number > 31 for number in numbers):
        return []
    if names:
        months = [at for at, month in enumerate(_MONTHS, start=1) if month.startswith(names[0])]
        return [[months[0], *numbers]] if months and len(names[0]) >= 3 else []
    if text.startswith(year):
        return [numbers]
    return [numbers, list(reversed(numbers))]


def _has_passed(year: int, month: int = 1, day: int = 1) -> bool:
    try:
        return date(year, month, day) <= now().date()
    except ValueError:
        return False
