"""A document set beside the owners on record: those of a register, and those that were declared."""

import time
from collections.abc import Iterator

from kyb.documents.checking import checked_document
from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.evidence import LARGE_HOLDING_PCT, ROUNDING_PCT
from kyb.domain.customer.reading import Holder
from kyb.domain.customer.state import Customer
from kyb.domain.identity.names import compare_company_names
from kyb.domain.identity.people import fits_initials, same_person_name, similar_person_name
from kyb.domain.run.ownership import SUBJECT, Ownership
from kyb.domain.run.party import Party
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason
from kyb.domain.run.request import DeclaredParty
from kyb.domain.run.result import Result

# A quarter of the time that the step has.
TIME_S = 30


def discrepancies(customer: Customer, result: Result) -> Iterator[Reason]:
    """For a run that may accept the customer. The owners were perhaps unknown when a document came."""
    is_settled = customer.status == "active" and not customer.unresolved
    if is_settled or not (knows_owners(result) or _stands_on_approval(customer, result)):
        return
    deadline = time.monotonic() + TIME_S
    for document in customer.documents:
        # One from before documents were screened was never set beside anybody.
        if document.screening is None or document.document_id in customer.documents_read:
            continue
        if time.monotonic() > deadline:
            message = f"There was no time to compare document {document.document_id} with the owners."
            yield Reason(code=Code.document_not_read, about=document.document_id, message=message)
        elif reason := discrepancy(customer, document, result.ownership):
            yield reason


def knows_owners(result: Result) -> bool:
    """While they are being asked for, a document is meant to add to the record."""
    is_asking = any(Code(it.code).has(Trait.ASK_OWNERS) for it in result.assessment.reasons)
    ownership = result.ownership
    return bool(ownership.holdings or ownership.ends) and not (ownership.gaps or is_asking)


def _stands_on_approval(customer: Customer, result: Result) -> bool:
    """A person or an import has accepted what is unknown of its owners, and every source has answered."""
    is_asked = any(concern.kind.has(Trait.ASK_OWNERS) for concern in customer.unresolved)
    has_outage = any(reason.retryable for reason in result.assessment.reasons)
    return customer.status == "active" and not (is_asked or has_outage)


def discrepancy(customer: Customer, document: Attachment, ownership: Ownership) -> Reason | None:
    if not document.has_text:
        return None
    filed = {it.owner for it in ownership.holdings if it.basis == "register"}
    registered = [party for party in ownership.parties if party.id in filed]
    known, unlike = [_as_owner(party.name, party) for party in registered], []
    for holder in checked_document(customer, document).holders:
        party = next((it for it in registered if _is(it, holder)), None)
        if party and _is_outside_band(holder, party, ownership):
            unlike.append(holder)
        # A register need not name a holder of exactly a quarter.
        if party or holder.pct == LARGE_HOLDING_PCT:
            known.append(_as_owner(holder.name, party))
    on_record = customer.model_copy(update={"people": (*customer.people, *known)})
    checked = checked_document(on_record, document)
    if not (checked.contradicts or (unlike and checked.is_relevant)):
        return None
    shown = [*unlike, *(it for it in checked.holders if not it.declared or it.differs)]
    shares = "; ".join(f"{it.name} ({it.pct:g}%)" if it.pct else it.name for it in shown[:5])
    message = f"Document {document.document_id} does not fit the owners on record"
    message += f": it shows {shares}." if shown else f". {' '.join(checked.contradictions)}"
    return Reason(code=Code.ownership_discrepancy, about=document.document_id, message=message)


def _as_owner(name: str, party: Party | None) -> DeclaredParty:
    """Not validated, since a register's name need not pass as a request's."""
    if party is None:
        return DeclaredParty.model_construct(name=name, roles=("owner",))
    return DeclaredParty.model_construct(
        name=name,
        kind="person" if party.kind == "person" else "company",
        roles=("owner",),
        country=party.residence or party.country or party.address_country,
    )


def _is(party: Party, holder: Holder) -> bool:
    if party.kind == "person":
        tests = (same_person_name, similar_person_name, fits_initials)
        return any(is_alike(holder.name, party.name) for is_alike in tests)
    return any(
        compare_company_names(it, holder.name) != "different" for it in (party.name, *party.other_names)
    )


def _is_outside_band(holder: Holder, party: Party, ownership: Ownership) -> bool:
    own = (
        it for it in ownership.holdings if (it.owner, it.owned, it.basis) == (party.id, SUBJECT, "register")
    )
    bands = [(float(it.min_pct or 0), float(it.max_pct or 100)) for it in own if it.interest == "shares"]
    if holder.pct is None or not bands:
        return False
    least, most = min(low for low, _ in bands), sum(high for _, high in bands)
    return not least - ROUNDING_PCT <= holder.pct <= most + ROUNDING_PCT
