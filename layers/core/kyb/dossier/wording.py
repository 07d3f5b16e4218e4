"""Our own codes, as words for an analyst."""

import re
import tomllib
from datetime import UTC, date, datetime, timedelta
from functools import cache
from importlib.resources import files

_ACRONYM = re.compile(r"\b(vat|lei|pep|iban|ofac|uk|eu|html|bods)\b", re.IGNORECASE)


def words(code: str) -> str:
    """A code such as `vat_not_covered`, as a label."""
    text = _ACRONYM.sub(lambda found: found[0].upper(), code.replace("_", " "))
    return text[:1].upper() + text[1:]


def phrase(code: str, table: str) -> str:
    """What a table of `wording.toml` says for a code. A code that it lacks is spelt out."""
    return _tables()[table].get(code) or words(code.replace("-", " "))


def tone(word: str) -> str:
    return next((tone for tone, listed in _tables()["tones"].items() if word in listed.split()), "plain")


def day(moment: date) -> str:
    return f"{moment.day} {moment:%b %Y}"


def when(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{day(moment)}, {moment:%H:%M} UTC"


def span(length: timedelta) -> str:
    """In the largest unit that fits, as a person would say it."""
    for unit, seconds in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if (count := int(length.total_seconds() // seconds)) >= 1:
            return f"{count:,} {unit}" if count == 1 else f"{count:,} {unit}s"
    return "under a minute"


def percent(share: float) -> str:
    """Never rounded to none or all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("kyb.dossier") / "wording.toml").read_text("utf-8"))
