"""What a customer's past leaves standing, which its row of the book must not lose."""

import json

from kyb.domain.customer.acts.asking import Attached
from kyb.domain.customer.acts.importing import Imported
from kyb.domain.customer.acts.relationship import LegalHold
from kyb.domain.customer.imported import ESCALATED, in_short
from kyb.domain.customer.reading import watched_party
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.run.party import Party
from kyb.domain.run.reasons import Code
from kyb.domain.run.request import DEMO_MARK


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


def also_watched(customer: CustomerRecord, *, with_documents: bool) -> list[str]:
    """The names and numbers that a check of the row, against today's registers, would not screen."""
    latest = customer.runs.get(str(customer.latest_run_id))
    today = (*(latest.parties if latest else ()), *(entry.as_party() for entry in customer.people))
    names = {(name.casefold(), it.birth_date) for it in today for name in (it.name, *it.other_names)}
    numbers = {number for party in today for number in party.numbers}
    lost = set()
    for party in _beyond_the_rows_texts(customer, with_documents):
        born = f" ({party.birth_date})" if party.birth_date else ""
        former = [number for number in party.numbers if number not in numbers]
        for number in former:
            issued_in = f"{party.country}:" if party.country and number == party.number else ""
            lost.add(f"{party.name}{born} [{issued_in}{number}]")
        unlisted = party.other_names if former else (party.name, *party.other_names)
        lost |= {name + born for name in unlisted if (name.casefold(), party.birth_date) not in names}
    return sorted(lost)


def metadata(customer: CustomerRecord) -> str | None:
    """The last that was given, which every later run has inherited."""
    for entry in reversed(customer.timeline):
        if isinstance(entry, Imported | RunEnded):
            given = {key: value for key, value in entry.request.metadata.items() if key != DEMO_MARK}
            if given:
                return json.dumps(given, ensure_ascii=False)
    return None


def legal_hold(customer: CustomerRecord) -> str | None:
    """The reason for the one that stands."""
    reason = None
    for entry in customer.timeline:
        if isinstance(entry, LegalHold):
            reason = None if entry.released else f"Since {entry.at.date()}: {entry.reason}"
        elif isinstance(entry, Imported):
            reason = entry.standing.legal_hold or reason
    return reason


def _beyond_the_rows_texts(customer: CustomerRecord, with_documents: bool) -> list[Party]:
    """Whoever is watched or has an open hit in a text, unless the row's business or documents name them."""
    typed = [named for run in customer.runs.values() for named in run.typed]
    written = {it.name for it in typed if it.name in (getattr(customer.business, it.field, None) or "")}
    if with_documents:
        written.update(name for it in customer.timeline if isinstance(it, Attached) for name in it.names)
    # A guess is seldom a name, and as a party it would raise false alarms.
    guesses = {it.name for it in typed} - {it.name for it in typed if it.standing != "guess"}
    left_out = {watched_party(name).id for name in written | guesses}
    in_texts = (it for it in customer.unresolved if it.code == Code.document_names_listed_party)
    with_hits = {hit.party_name for reason in in_texts for hit in reason.hits} - written
    return [*(it for it in customer.watched if it.id not in left_out), *map(watched_party, with_hits)]
