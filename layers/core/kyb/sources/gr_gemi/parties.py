"""Reads officers and partners, which GEMI gives in one list of persons."""

import re
from datetime import date

from kyb.domain.answer import Provenance
from kyb.domain.company import Officers
from kyb.domain.party import Capacity, FormerParty, Owners, Party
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
from kyb.sources.gr_gemi.alphabet import capitals, romanised
from kyb.sources.shares import WHOLE, as_percentage, holder, unaccounted

_GREEK = re.compile("[Α-Ω]")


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
    if not serving and (trader := _trader(record, provenance)):
        serving = (in_office(trader, "Επιχειρηματίας"),)
    former = gone(_former(offices, provenance), serving)
    return Officers(officers=serving, former=former, complete=bool(serving), provenance=provenance)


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
    return Owners(owners=present, former=former, statements=unaccounted(present), provenance=provenance)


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
    other_name = name if _GREEK.search(name) else " ".join(words)
    return named_person(romanised(name), provenance.url, other_names=(other_name,))
