"""Fields that several providers send alike. Each reader raises on a shape that it does not know."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from kyb.domain.identity import identifiers
from kyb.domain.run.company import RedFlag
from kyb.domain.run.party import Capacity, FormerParty, Officer, Party, party_id

Row = dict[str, Any]

PAST_INSOLVENCY = RedFlag(
    code="insolvency_history", detail="The register records past insolvency proceedings."
)
_TITLES = frozenset({"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "professor", "sir", "dame"})


def as_rows(value: object) -> list[Row]:
    """Refuses `{}` and `""`, which a loop would take for an empty list."""
    if not isinstance(value, list) or not all(isinstance(row, dict) for row in value):
        raise TypeError("expected a list of objects")
    return value


def require_same(asked: object, given: object) -> None:
    """A record of any other company than the one that was asked for makes the reply unreadable."""
    if given != asked:
        raise ValueError("another company")


def as_line(text: str) -> str:
    if not (line := " ".join(text.split())):
        raise ValueError("expected some text")
    return line


def as_date(text: str | None) -> date | None:
    return date.fromisoformat(text[:10]) if text and text.strip() else None


def as_birth_date(born: Row | str | None) -> str | None:
    """Registers publish the year and the month, as text or as an object."""
    if isinstance(born, str):
        return born[:10] if re.match(r"\d{4}(-|$)", born) else None
    if not born or not born.get("year"):
        return None
    year = f"{int(born['year']):04}"
    return f"{year}-{int(born['month']):02}" if born.get("month") else year


def as_number(filed: str | None, jurisdiction: str | None) -> str | None:
    """A number that someone filed as free text, if it can be one in that register."""
    # `N/A` and `000` stand for no number, but a society's `IP000CUS` is one.
    if not filed or not jurisdiction or not re.search(r"[1-9]|0[A-Za-z]", filed):
        return None
    try:
        return identifiers.company_number(filed, jurisdiction)
    except ValueError:
        return None


def person_id(name: str, birth_date: str | None, filed_at: str) -> str:
    """One id across companies and roles where the birth date agrees. A name alone merges nobody."""
    surname, _, forenames = name.casefold().partition(",")
    words = [word for word in re.findall(r"\w+", f"{forenames} {surname}") if word not in _TITLES]
    return party_id("person", words, birth_date or filed_at)


def organisation_id(name: str, jurisdiction: str | None, number: str | None, filed_at: str) -> str:
    if number:
        return party_id("company", jurisdiction, number)
    return party_id("organisation", name.casefold(), filed_at)


def named_person(name: str, filed_at: str, birth_date: str | None = None, **details: Any) -> Party:
    name = as_line(name)
    own_id = person_id(name, birth_date, filed_at)
    return Party(id=own_id, name=name, kind="person", birth_date=birth_date, **details)


def named_company(name: str, filed_at: str, country: str | None = None, filed_number: object = None) -> Party:
    """`country` is where it has its seat."""
    name, number = as_line(name), as_number(str(filed_number or ""), country)
    own_id = organisation_id(name, country, number, filed_at)
    return Party(
        id=own_id, name=name, kind="company", number=number, country=country, address_country=country
    )


def in_office(party: Party, role: str, capacity: Capacity = "director") -> Officer:
    return Officer(**dict(party), role=role, capacity=capacity)


def departed(party: Party, role: str, left_on: date | None) -> FormerParty:
    return FormerParty(**dict(party), role=role, left_on=left_on)


def gone(former: Iterable[FormerParty], present: Iterable[Party]) -> tuple[FormerParty, ...]:
    """Each once, at their last departure. Registers also strike an entry out to change its address."""
    staying = {party.id for party in present}
    in_order = sorted(former, key=lambda party: party.left_on or date.max)
    return tuple({party.id: party for party in in_order if party.id not in staying}.values())


def joined(*parts: object, by: str = ", ") -> str:
    """The parts of a name or an address that are not blank."""
    return by.join(filter(None, (str(part).strip() for part in parts if part)))
