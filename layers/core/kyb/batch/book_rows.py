"""Customers as the rows of a spreadsheet that `kyb import` reads back."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from kyb.batch.book_history import also_watched, legal_hold, metadata, open_concerns
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.importing import Imported
from kyb.domain.customer.concerns import SeenHit
from kyb.domain.customer.imported import JudgedHit
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.run.request import Business, DeclaredParty
from kyb.spreadsheet.cells import as_one_name

Row = dict[str, str]
PEOPLE_PER_ROW = 15
"""More would pass the reader's limit of columns. The next ones go in a repeat of the row."""

_IDENTIFIERS = {"LEI": "lei", "VAT": "vat", "IBAN": "iban", "Address": "address", "Website": "website"}


def rows_of(customer: CustomerRecord, documents: Sequence[str]) -> Iterator[Row]:
    """`customer` has its whole timeline, and `documents` are the paths of its files."""
    own = _company(customer) | _business(customer.business or Business()) | _standing(customer)
    own["Also watched"] = also_watched(customer, with_documents=bool(documents))
    own["Request metadata"] = metadata(customer)
    own["Documents"] = documents
    for first in range(0, len(customer.people) or 1, PEOPLE_PER_ROW):
        cells = dict(own)
        for number, party in enumerate(customer.people[first : first + PEOPLE_PER_ROW], 1):
            cells |= {f"Person {number} {detail}": value for detail, value in _person(party).items()}
        yield {header: _text(value) for header, value in cells.items()}


def as_table(rows: Sequence[Row]) -> list[list[str]]:
    """With its headers first. An empty book has them too."""
    widest = max(rows, key=len) if rows else next(rows_of(CustomerRecord(customer_id=""), ()))
    return [list(widest), *([row.get(header, "") for header in widest] for row in rows)]


def _company(customer: CustomerRecord) -> dict[str, object]:
    requests = [
        entry.request
        for entry in reversed(customer.timeline)
        if isinstance(entry, Imported) or (isinstance(entry, RunEnded) and not entry.is_overtaken)
    ]
    return {
        "Reference": customer.reference,
        "Name": customer.name,
        "Country": customer.country,
        "Number": customer.number,
        **{
            header: getattr(requests[0], field) if requests else None
            for header, field in _IDENTIFIERS.items()
        },
        "Trading names": [as_one_name(name) for name in customer.trading_names],
        "Entity kind": customer.entity_kind,
        "Ends": customer.ends,
    }


def _business(business: Business) -> dict[str, object]:
    return {
        "Business description": business.description,
        "MCC": business.mcc,
        "NACE": business.nace,
        "Countries": business.countries,
        "Monthly volume": business.monthly_volume,
        "Currency": business.currency,
        "Source of funds": business.source_of_funds,
    }


def _standing(customer: CustomerRecord) -> dict[str, object]:
    approved_on, approved_by = _approval(customer)
    # A clearance ends when its entry or its party changes, so each hit counts as it was last seen.
    hits = {hit.hit_id: hit for run in customer.runs.values() for hit in run.hits}
    not_seen_yet = customer.imported.cleared_hits if customer.imported else ()
    # One that came in overdue with no last review has only the day of its import.
    last, following = customer.reviewed_on, customer.next_review_on
    is_reviewed = not (last and following and following < last)
    return {
        # A rejection outlasts the end of the relationship.
        "Status": "rejected" if customer.rejection and customer.status == "closed" else customer.status,
        "Approved on": approved_on,
        "Approved by": approved_by,
        "Risk rating": customer.rating.level,
        "Last review": last if is_reviewed else None,
        "Next review": following,
        "Ended on": customer.ended_on,
        "Cleared hits": _hits((*filter(customer.is_cleared, hits.values()), *not_seen_yet)),
        "True matches": _hits(customer.true_matches),
        "Open concerns": " | ".join(open_concerns(customer)),
        "Legal hold": legal_hold(customer),
    }


def _approval(customer: CustomerRecord) -> tuple[object, str | None]:
    """The last one. Where no person was needed, it is kyb's own acceptance."""
    approval: tuple[object, str | None] = (None, None)
    was_active = False
    for entry in customer.timeline:
        is_active = entry.effects is not None and entry.effects.status == "active"
        if isinstance(entry, Imported):
            approval = entry.standing.approved_on, entry.standing.approved_by
        elif is_active and isinstance(entry, Decided) and entry.decision == "approve":
            approval = entry.at.date(), entry.by_name or entry.by
        elif is_active and not was_active:
            approval = entry.at.date(), "kyb"
        was_active = is_active
    return (None, None) if customer.status == "applicant" else approval


def _hits(hits: Iterable[SeenHit | TrueMatch | JudgedHit]) -> list[str]:
    return sorted(
        {f"{it.list}:{it.entry_id}" + (f" ({it.party_name})" if it.party_name else "") for it in hits}
    )


def _person(party: DeclaredParty) -> dict[str, object]:
    return {
        "Name": party.name,
        "Type": party.entity_kind or party.kind,
        "Role": ", ".join(party.roles),
        "%": party.pct and f"{_text(party.pct)}%",
        "Date of birth": party.birth_date,
        "Nationality": party.nationality,
        "Country": party.country,
        "Company number": party.number,
        "Owns": party.owns,
        "Ends": party.ends,
        "Joint holding": party.joint_holding,
    }


def _text(value: object) -> str:
    if isinstance(value, tuple | list):
        return "; ".join(value)
    if isinstance(value, float):
        return f"{Decimal(str(value)).normalize():f}"
    return "" if value is None else str(value)
