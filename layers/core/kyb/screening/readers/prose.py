"""Names, dates and numbers that a list gives loosely."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from kyb.domain.identity.people import is_personal
from kyb.domain.value import now
from kyb.screening.entry import Entry, EntryKind, Number
from kyb.screening.matching.names import is_an_organisation
from kyb.screening.numbers import numbers_in

SPREADSHEET_DAY_ZERO = date(1899, 12, 30)

_REGISTRATION = re.compile(
    r"\b(?:(?:regist\w+|identification|company|business|tax(?:payer)?|IMO)(?: \w+){0,2} (?:number|no|code|id)"
    r"|OGRN|INN|OKPO|UNP|TIN)\b(?: ?\([^()]*\))?[\s.:#–-]*(?-i:((?:[A-Z]{1,3} ?)?\d[A-Z\d./-]{4,}))",
    re.IGNORECASE,
)
_GATHERED = ("names", "weak_aliases", "programmes", "birth_dates", "countries", "numbers")


def kind_by_name(name: str) -> EntryKind:
    """For a list that does not say. A company can bear a person's name, so none is taken for a person."""
    return "unknown" if is_personal(name) and not is_an_organisation(name) else "company"


def labelled_numbers(prose: str) -> tuple[Number, ...]:
    """Only those that are called registration numbers: prose also has dates, telephones and postcodes."""
    found = (number for written in _REGISTRATION.findall(prose) for number in numbers_in(written))
    return tuple(dict.fromkeys(found))


def birth_date(written: str) -> str:
    """Undoes what a spreadsheet did to a date, and spells out the years that a decade covers."""
    written = written.strip()
    if re.fullmatch(r"\d{5}", written):
        return (SPREADSHEET_DAY_ZERO + timedelta(days=int(written))).isoformat()
    if short := re.fullmatch(r"((?:\d\d?-)?[A-Za-z]{3})-(\d\d)", written):
        century = 19 if int(short[2]) > now().year % 100 else 20
        return f"{short[1]} {century}{short[2]}"
    return re.sub(r"\b(\d{3})0'?s\b", r"\g<0> (\g<1>0 to \g<1>9)", written)


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each id. The first gains the names and details of the others."""
    by_id: dict[str, Entry] = {}
    for entry in entries:
        if first := by_id.get(entry.id):
            both = {key: (*getattr(first, key), *getattr(entry, key)) for key in _GATHERED}
            gathered = {key: tuple(dict.fromkeys(values)) for key, values in both.items()}
            by_id[entry.id] = first.model_copy(update=gathered)
        else:
            by_id[entry.id] = entry
    return list(by_id.values())
