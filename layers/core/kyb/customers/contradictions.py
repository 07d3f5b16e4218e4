"""What a document means for owners who are already taken as known, by a register or a verification."""

from collections.abc import Iterator

from kyb.customers.documents import checked_document
from kyb.domain.customer.acts.asking import Attached
from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.evidence import LARGE_HOLDING_PCT
from kyb.domain.customer.owners import registered_holders
from kyb.domain.customer.state import Customer
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason
from kyb.domain.run.request import DeclaredParty
from kyb.steps.flag import flag
from kyb.storage import timeline


def with_contradictions(attached: Attached, customer: Customer) -> Attached:
    if not (attached.is_new_to(customer) and attached.has_text):
        return attached
    document = Attachment.model_validate(dict(attached))
    ends_verification = customer.verification is not None and checked_document(customer, document).contradicts
    flagged = None
    if not attached.came_with_import(customer) and _contradicts_register(customer, document):
        message = f"Document {document.document_id} shows other owners than the register does."
        reason = Reason(code=Code.ownership_discrepancy, about=document.document_id, message=message)
        flagged = flag(customer, reason)
    found = {"ends_verification": ends_verification, "discrepancy": flagged.concern if flagged else None}
    return attached.model_copy(update=found)


def objections_from_others(customer: Customer, document: Attachment) -> Iterator[str]:
    """Files come in any order, so an earlier one counts too, unless a person has answered for it."""
    place = customer.documents.index(document)
    earlier = [it for it in customer.documents[:place] if it.document_id not in customer.documents_read]
    for other in (*earlier, *customer.documents[place + 1 :]):
        if checked_document(customer, other).contradicts:
            yield f"Another document, {other.document_id}, shows other owners."


def _contradicts_register(customer: Customer, document: Attachment) -> bool:
    # While the owners are being asked for, a document is meant to add to what the register shows.
    if not customer.is_current or any(it.kind.has(Trait.ASK_OWNERS) for it in customer.unresolved):
        return False
    completed = customer.runs and customer.runs.completed
    run = timeline.entry_of_run(customer.customer_id, completed.run_id) if completed else None
    registered = registered_holders(run.owners) if run else None
    if registered is None:
        return False
    # A register need not name a holder of a quarter or less.
    holders = checked_document(customer, document).holders
    small = [it.name for it in holders if it.pct and it.pct <= LARGE_HOLDING_PCT]
    known = (DeclaredParty(name=name, roles=("owner",)) for name in (*registered, *small))
    on_record = customer.model_copy(update={"people": (*customer.people, *known)})
    return checked_document(on_record, document).contradicts
