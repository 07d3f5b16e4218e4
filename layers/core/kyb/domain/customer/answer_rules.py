"""What links, documents, answers and verifications do to a customer. `case_rules.apply` calls on this."""

from datetime import datetime

from kyb.domain.customer import cases
from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.sameness import is_another_company
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import (
    Answered,
    AnyEntry,
    Asked,
    Attached,
    LinkRevoked,
    RunEnded,
    VerificationWithdrawn,
    Verified,
)
from kyb.domain.customer.verification import Verification
from kyb.domain.run.result import Cause


def after_entry(before: Customer, customer: Customer, entry: AnyEntry) -> Customer:
    """`customer` is what the other rules have made of the entry."""
    match entry:
        case Attached():
            if all(known.document_id != entry.document_id for known in customer.documents):
                document = Attachment.model_validate(dict(entry))
                customer = customer.but(documents=(*customer.documents, document))
        case Asked():
            customer = _waiting(customer.but(link=entry), until=entry.expires_at)
        case LinkRevoked():
            customer = _without_link(customer)
        case Answered():
            customer = _after_answer(customer, entry)
        case Verified():
            customer = customer.but(verification=Verification.model_validate(dict(entry)), lapse=None)
        case VerificationWithdrawn():
            customer = _lapsed(customer, "It was withdrawn.")
        case RunEnded():
            customer = _after_run(before, customer, entry)
    if customer.verification and not customer.verification.covers(customer.people):
        customer = _lapsed(customer, "The declared people changed.")
    if not customer.is_current:
        return _without_link(_lapsed(customer, "The relationship ended."))
    has_case_closed = before.open_case_id and before.open_case_id != customer.open_case_id
    return _without_link(customer) if has_case_closed else customer


def standing_verification(customer: Customer, cause: Cause, started_at: datetime) -> Verification | None:
    """The one that a run may rest on. An overdue review does not end one that was made since it fell due."""
    verification, due_on = customer.verification, customer.next_review_on
    if verification is None:
        return None
    is_overdue = due_on is not None and verification.at.date() < due_on <= started_at.date()
    return None if cause == "periodic_review" or is_overdue else verification


def _after_answer(customer: Customer, answer: Answered) -> Customer:
    """The people stand at once, so that a run which starts before the answer's own ends has them too."""
    if answer.people:
        declared_at = customer.declared_at | {"people": answer.at}
        customer = customer.but(people=answer.people, declared_at=declared_at)
    return _without_link(customer)


def _after_run(before: Customer, customer: Customer, run: RunEnded) -> Customer:
    if is_another_company(before.company, customer.company):
        return _without_link(customer)
    seen = {reason.key for reason in before.unresolved}
    if any(reason.outcome == "review" and reason.key not in seen for reason in customer.unresolved):
        # The link still works, but this cannot wait for the customer.
        customer = _waiting(customer, until=None)
    standing = customer.verification
    if standing and standing.at < run.started_at and run.verification is None:
        return _lapsed(customer, "The periodic review fell due.")
    is_contradicted = any(
        reason.code == "ownership_discrepancy" and reason.key not in customer.accepted
        for reason in run.reasons
    )
    if is_contradicted and run.verification == standing:
        return _lapsed(customer, "A register contradicts the declared people.")
    return customer


def _waiting(customer: Customer, until: datetime | None) -> Customer:
    if customer.is_escalated:
        return cases.changed(customer, waiting_until=None)
    return cases.changed(customer, state="waiting" if until else "open", waiting_until=until)


def _without_link(customer: Customer) -> Customer:
    return _waiting(customer.but(link=None), until=None)


def _lapsed(customer: Customer, why: str) -> Customer:
    return customer.but(verification=None, lapse=why) if customer.verification else customer
