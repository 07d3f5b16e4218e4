"""The one place where a customer's concerns become its case, its held case and its status."""

from collections.abc import Sequence
from datetime import datetime
from typing import get_args

from kyb.domain.customer.concerns import Concern
from kyb.domain.customer.entry import Act, Entry, Move
from kyb.domain.customer.identity import case_id
from kyb.domain.customer.state import Customer
from kyb.domain.customer.summary import Case, CaseConcern, Named
from kyb.domain.run.policy import HIGH_RISKS, Risk, severity
from kyb.domain.run.reasons import Code, Trait

MAX_CASE_RUNS = 100
MAX_CASE_CONCERNS = 100
"""A case is a row of the queue, so it lists no more than these. Its customer has them all."""


def settle(customer: Customer, entry: Entry, move: Move | None) -> None:
    """After the entry has changed the concerns."""
    was_open = customer.open_case
    if move:
        _make(customer, move, entry.at)
    if customer.true_matches:
        _keep_restricted(customer, entry, move)
    if move and move.kind == "approved":
        _answer_for_documents(customer, entry)
    if was_open and was_open is not customer.open_case:
        _show_closed(was_open, customer)
        was_open.closed_as = move.kind if move else None
        customer.link = None
    if not customer.is_current:
        customer.link = None
        customer.end_verification("The relationship ended.")
    if case := customer.open_case:
        _show_open(case, customer)
        if _settles_a_concern_alone(entry, customer):
            customer.keep_acceptance_for_two()
    else:
        _forget_ended(customer)
    is_held = customer.is_watched and bool(customer.unresolved) and customer.open_case is None
    customer.held_since = (customer.held_since or entry.at) if is_held else None


def _make(customer: Customer, move: Move, at: datetime) -> None:
    match move.kind:
        case "rejected" | "closed":
            _close(customer, at)
            customer.status, customer.proposals = move.kind, ()
            customer.ended_on = customer.ended_on or at.date()
        case "raised":
            _join(customer, move, at)
        case "escalated":
            _join(customer, move, at).state = "escalated"
        case "approved" if customer.unresolved:
            _join(customer, move, at)
        case "approved":
            _close(customer, at)
            customer.status, customer.rejection, customer.ended_on = "active", None, None
            customer.needs_two.pop("approve", None)
        case "lapsed" if not _waits_for_a_person(customer):
            _close(customer, at)
        case "checked" if _waits_for_a_person(customer):
            _join(customer, move, at)
        case "checked":
            if customer.open_case:
                _join(customer, move, at)
                _close(customer, at)
            if customer.is_current:
                customer.status = "active"
                customer.accepted_owners |= move.owners


def _keep_restricted(customer: Customer, entry: Entry, move: Move | None) -> None:
    """Whatever the entry did. A rejection puts the open concerns aside, so that only news opens a case."""
    if move and move.kind == "rejected":
        customer.meet("approved", entry.ending)
    customer.status, customer.ended_on = "restricted", None


def _answer_for_documents(customer: Customer, approval: Entry) -> None:
    """Unlike other acceptances this one never runs out, since a document does not change."""
    accepted = [it for it in customer.concerns.values() if it.state == "accepted"]
    read = {it.about for it in accepted if it.code in (Code.document_not_read, Code.ownership_discrepancy)}
    # Whoever accepts a gap in the owners has weighed what the documents say of them.
    if any(it.kind.has(Trait.ASK_OWNERS) and it.ending == approval.ending for it in accepted):
        read |= {it.document_id for it in customer.documents if not it.needs_a_reader}
    customer.mark_read(*(it.document_id for it in customer.documents if it.document_id in read))


def _settles_a_concern_alone(entry: Entry, customer: Customer) -> bool:
    settled = (it.ending for it in customer.concerns.values() if it.state == "settled")
    return isinstance(entry, Act) and entry.is_unseconded and entry.ending in settled


def _waits_for_a_person(customer: Customer) -> bool:
    return bool(customer.unresolved) or needs_a_decision(customer)


def needs_a_decision(customer: Customer) -> bool:
    """No run accepts a customer whose approval has once needed two people, or whom a person rated high."""
    if customer.status == "applicant" and customer.was_rated_high and not customer.true_matches:
        return True
    is_undecided = customer.open_case is not None or customer.status == "applicant"
    needs_two = "approve" in customer.needs_two and is_undecided
    return customer.is_escalated or needs_two


def _join(customer: Customer, move: Move, at: datetime) -> Case:
    case = customer.open_case
    if case is None:
        customer.case_count += 1
        customer.open_case_id = case_id(customer.customer_id, customer.case_count)
        case = customer.case = Case(
            case_id=customer.open_case_id,
            customer_id=customer.customer_id,
            cause=move.cause,
            run_ids=tuple(concern.run_id for concern in customer.unresolved),
            opened_at=at,
        )
    first, *later = dict.fromkeys((*case.run_ids, move.run_id or str(customer.latest_run_id)))
    case.run_ids = (first, *later[1 - MAX_CASE_RUNS :])
    causes = {move.cause, *(concern.cause for concern in customer.unresolved)}
    if "periodic_review" in causes:
        case.review_since = case.review_since or (customer.held_since or at).date()
    return case


def _close(customer: Customer, at: datetime) -> None:
    if case := customer.open_case:
        case.state, case.closed_at, case.waiting_until = "closed", at, None
        case.last_entry, case.proposals = customer.last_entry, ()
        customer.open_case_id = None


def _show_open(case: Case, customer: Customer) -> None:
    for field in Named.model_fields:
        setattr(case, field, getattr(customer, field))
    _rank(case, customer.unresolved)
    _list_concerns(case, customer)
    case.was_high_risk |= case.risk in HIGH_RISKS or customer.rating.level == "high"
    if case.state == "escalated" or customer.link is None:
        case.waiting_until = None
    if case.state != "escalated":
        case.state = "waiting" if case.waiting_until else "open"


def _show_closed(case: Case, customer: Customer) -> None:
    """It keeps the reasons that it last had, with those that people settled."""
    kept = [it.id for it in case.concerns if it.state in ("open", "settled") and it.id in customer.concerns]
    _rank(case, [customer.concerns[concern_id] for concern_id in kept])
    _list_concerns(case, customer)


def _rank(case: Case, concerns: Sequence[Concern]) -> None:
    ranked = sorted(concerns, key=lambda it: severity(it.outcome, it.risk), reverse=True)
    risks: list[Risk] = ["low", *(concern.risk for concern in ranked)]
    case.outcome = ranked[0].outcome if ranked else "clear"
    case.risk = max(risks, key=get_args(Risk).index)
    case.reasons = tuple(dict.fromkeys(concern.code for concern in ranked))


def _list_concerns(case: Case, customer: Customer) -> None:
    earlier = (customer.concerns.get(listed.id) for listed in case.concerns)
    ended = [concern for concern in earlier if concern and not concern.is_open]
    listed = [*customer.unresolved, *ended][:MAX_CASE_CONCERNS]
    case.concerns = tuple(CaseConcern.model_validate(concern, from_attributes=True) for concern in listed)
    case.ready = not customer.unresolved


def _forget_ended(customer: Customer) -> None:
    """Those stay that a withdrawal, a reinstatement or a list could bring back."""
    customer.concerns = {
        concern.id: concern
        for concern in customer.concerns.values()
        if concern.state in ("open", "accepted") or concern.hits or customer.has_fallen(concern)
    }
