"""What a document means for owners who are already taken as known, by a register or a verification."""

from collections.abc import Collection, Iterator

from kyb.customers.runs import last_completed
from kyb.documents.checking import checked_document
from kyb.domain.customer.acts.asking import Attached
from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.state import Customer
from kyb.domain.run.ownership import Ownership
from kyb.steps.discrepancies import discrepancy, knows_owners
from kyb.steps.flag import flag


def with_contradictions(attached: Attached, customer: Customer) -> Attached:
    if not (attached.is_new_to(customer) and attached.has_text):
        return attached
    document = Attachment.model_validate(dict(attached))
    ends_verification = customer.verification is not None and checked_document(customer, document).contradicts
    # The earlier system's approval rested on the papers that come with an import.
    is_news = customer.is_current and not (ends_verification or attached.came_with_import(customer))
    ownership = _owners_on_record(customer) if is_news else None
    reason = discrepancy(customer, document, ownership) if ownership else None
    flagged = flag(customer, reason) if reason else None
    found = {
        "ends_verification": ends_verification,
        "fits_the_record": ownership is not None and reason is None,
        "discrepancy": flagged.concern if flagged else None,
    }
    return attached.model_copy(update=found)


def objections_from_others(
    customer: Customer, document: Attachment, papers: Collection[str]
) -> Iterator[str]:
    """`papers` prove its other layers. Files come in any order, so one from before all of these counts too,
    unless a person has answered for it."""
    relied_on = {document.document_id, *papers}
    is_later = False
    for other in customer.documents:
        is_later |= other.document_id in relied_on
        counts = other != document and (is_later or other.document_id not in customer.documents_read)
        if counts and checked_document(customer, other).contradicts:
            yield f"Another document, {other.document_id}, shows other owners."
    yield from _objections_from_messages(customer)


def _objections_from_messages(customer: Customer) -> Iterator[str]:
    """The customer's form has no other place in which to own up to a nominee."""
    # Imported here, to keep the API's cold start short.
    from kyb.documents.in_runs import contents_of
    from kyb.documents.nominees import is_for_another
    from kyb.documents.passages import examine

    for message in customer.messages:
        examined = examine(contents_of(message), (customer.name, *customer.other_names), customer.people)
        for passage in examined.passages:
            if is_for_another(passage, examined):
                yield f"The customer wrote that shares are held for somebody else: {passage.quote}"


def _owners_on_record(customer: Customer) -> Ownership | None:
    """Where the owners are neither known nor approved, a later run compares a document with them."""
    result = last_completed(customer)
    if result and (knows_owners(result) or not customer.unresolved):
        return result.ownership
    return None
