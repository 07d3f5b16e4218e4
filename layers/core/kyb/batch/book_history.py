"""What a customer's past leaves standing, which its row of the book must not lose."""

from collections.abc import Iterator

from kyb.domain.customer.acts.asking import Answered
from kyb.domain.customer.acts.importing import Imported
from kyb.domain.customer.acts.relationship import LegalHold
from kyb.domain.customer.imported import ESCALATED, in_short
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.watching import WATCHED_FOR
from kyb.domain.run.party import Party
from kyb.domain.value import now


def open_concerns(customer: CustomerRecord) -> list[str]:
    still_open = [in_short(reason) for reason in customer.unresolved]
    if customer.imported:
        still_open += customer.imported.open_concerns
    case = customer.open_case
    if customer.is_escalated:
        return [ESCALATED, *still_open]
    if case and (case.proposals or not still_open):
        return ["The case waits for a decision.", *still_open]
    return still_open


def also_watched(customer: CustomerRecord) -> list[str]:
    """The names that a check of the company, as it is declared and registered today, would not screen."""
    latest = customer.runs.get(str(customer.latest_run_id))
    today = (*(latest.parties if latest else ()), *(entry.as_party() for entry in customer.people))
    screened = {named for party in today for named in _names(party)}
    with_hits = {hit.party_name.casefold() for concern in customer.concerns for hit in concern.hits}
    with_hits |= {match.party_name.casefold() for match in customer.true_matches}
    earlier = (
        (name, born)
        for entry in customer.timeline
        for party in _parties(entry)
        for name, born in _names(party)
        if now() - entry.at <= WATCHED_FOR or name.casefold() in with_hits
    )
    known = {(name.casefold(), born) for name, born in screened}
    lost = ((name, born) for name, born in earlier if (name.casefold(), born) not in known)
    return sorted({f"{name} ({born})" if born else name for name, born in lost})


def legal_hold(customer: CustomerRecord) -> str | None:
    """The reason for the one that stands."""
    reason = None
    for entry in customer.timeline:
        if isinstance(entry, LegalHold):
            reason = None if entry.released else f"Since {entry.at.date()}: {entry.reason}"
        elif isinstance(entry, Imported):
            reason = entry.standing.legal_hold or reason
    return reason


def _parties(entry: object) -> Iterator[Party]:
    if isinstance(entry, RunEnded):
        yield from entry.parties or entry.request.parties
    elif isinstance(entry, Answered):
        yield from (party.as_party() for party in entry.people)
    elif isinstance(entry, Imported):
        yield from entry.watched


def _names(party: Party) -> list[tuple[str, str | None]]:
    return [(name, party.birth_date) for name in (party.name, *party.other_names)]
