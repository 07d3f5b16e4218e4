"""Reads officers and partners, which GEMI gives in one list of persons."""

import re
from collections.abc import Iterator
from datetime import date

from kyb.domain.identity.people import is_personal
from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Officers
from kyb.domain.run.party import Capacity, FormerParty, Officer, Owners, Party
from kyb.sources.fields import (
    Row,
    as_date,
    as_line,
    as_rows,
    departed,
    gone,
    in_office,
    joined,
    named_company,
    named_person,
)
from kyb.sources.gr_gemi.alphabet import as_foreign, capitals, romanised
from kyb.sources.shares import NO_SHAREHOLDERS, WHOLE, as_percentage, holder, unaccounted, why_none

_GREEK = re.compile("[Α-Ω]")
_CUT_SHORT = re.compile(r"\s[Α-Ω]+\.\s*$")


def officers(record: Row, provenance: Provenance) -> Officers:
    offices = [
        row
        for row in as_rows(record["persons"])
        if not _is_partner(row) or "ΔΙΑΧΕΙΡΙΣΤ" in capitals(_role(row))
    ]
    serving = tuple(
        in_office(_party(row, provenance), _role(row), _capacity(row))
        for row in offices
        if not _left_on(row, provenance)
    )
    serving += tuple(_representatives(record, provenance))
    if not serving and (trader := _trader(record, provenance)):
        serving = (in_office(trader, "Επιχειρηματίας"),)
    former = gone(_former(offices, provenance), serving)
    complete = any(officer.capacity != "auxiliary" for officer in serving)
    return Officers(officers=serving, former=former, complete=complete, provenance=provenance)


def _representatives(record: Row, provenance: Provenance) -> Iterator[Officer]:
    """A row that names both a company and a person names whoever acts for that company."""
    for row in as_rows(record["persons"]):
        if (
            joined(row.get("businessName"))
            and joined(row.get("personName"))
            and not _left_on(row, provenance)
        ):
            yield in_office(_person(row["personName"], provenance), "Εκπρόσωπος", "auxiliary")


def owners(record: Row, provenance: Provenance) -> Owners:
    partners = [row for row in as_rows(record["persons"]) if _is_partner(row)]
    present = tuple(
        holder(_party(row, provenance), as_percentage(row.get("percentage")))
        for row in partners
        if not _left_on(row, provenance)
    )
    if not present and (trader := _trader(record, provenance)):
        present = (holder(trader, WHOLE),)
    former = gone(_former(partners, provenance), (owner.party for owner in present))
    statements = unaccounted(present) + why_none(present, NO_SHAREHOLDERS)
    return Owners(owners=present, former=former, statements=statements, provenance=provenance)


def _is_partner(row: Row) -> bool:
    return capitals(row["category"] or "") == "ΕΤΑΙΡΟΙ" or as_percentage(row.get("percentage")) is not None


def _role(row: Row) -> str:
    return as_line(row.get("role") or row["category"])


def _capacity(row: Row) -> Capacity:
    return "receiver" if re.search("ΕΚΚΑΘΑΡΙΣΤ|ΣΥΝΔΙΚΟ", capitals(_role(row))) else "director"


def _left_on(row: Row, provenance: Provenance) -> date | None:
    """A serving board member's end is that of their term, which lies ahead."""
    end = as_date(row.get("dtTo"))
    return end if end and end < provenance.retrieved_at.date() else None


def _former(rows: list[Row], provenance: Provenance) -> list[FormerParty]:
    ended = [(row, _left_on(row, provenance)) for row in rows]
    return [departed(_party(row, provenance), _role(row), left_on) for row, left_on in ended if left_on]


def _trader(record: Row, provenance: Provenance) -> Party | None:
    is_trader = capitals((record.get("legalType") or {}).get("descr") or "").startswith("ΑΤΟΜΙΚΗ")
    return _person(record["coNameEl"], provenance) if is_trader else None


def _party(row: Row, provenance: Provenance) -> Party:
    if business := joined(row.get("businessName")):
        return named_company(business, provenance.url)
    # A father's name that is cut short, as in `ΑΓ.`, can look like a legal form.
    if not is_personal(row["personName"]) and not _CUT_SHORT.search(capitals(row["personName"])):
        return named_company(row["personName"], provenance.url)
    return _person(row["personName"], provenance)


def _person(filed: str, provenance: Provenance) -> Party:
    """A name is filed as the surname, the given name, and then the father's name, which is no part of it."""
    words = capitals(filed).split()
    if "ΤΟΥ" in words[2:]:
        own = words[: words.index("ΤΟΥ", 2)]
    elif len(words) > 2:
        own = words[:-1]
    else:
        own = words
    name = " ".join((own[-1], *own[:-1]))
    # A foreigner's last word may be a name of their own.
    spellings = (name, as_foreign(name)) if _GREEK.search(name) else (" ".join(words),)
    other_names = tuple(spelling for spelling in spellings if spelling != romanised(name))
    return named_person(romanised(name), provenance.url, other_names=other_names)
