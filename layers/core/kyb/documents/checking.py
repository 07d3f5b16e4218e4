"""Reads a stored document again, beside the people who are declared."""

from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.evidence import CheckedDocument, check
from kyb.domain.customer.state import Customer


def checked_document(customer: Customer, document: Attachment) -> CheckedDocument:
    # Imported here, to keep cold starts short.
    from kyb.documents import stored
    from kyb.documents.borne_out import mention
    from kyb.documents.doubts import doubts_about
    from kyb.documents.particulars import described, is_risky
    from kyb.documents.passages import examine

    contents = stored.load(customer.customer_id, document, customer.name)
    names = (customer.name, *customer.other_names)
    examined = examine(contents, names, customer.people)
    doubts = tuple(doubts_about(contents, examined, names, customer))
    found = [mention(entry, examined) for entry in customer.people]
    holders = described(contents.reading.holders, contents.lines, contents.tables)
    risky = {place for holder in holders for place in holder.places if is_risky(place)}
    checked = check(document, contents.reading, holders, customer.people, found, names, doubts, risky)
    return checked.model_copy(update={"names_company": bool(examined.naming(examined.company))})
