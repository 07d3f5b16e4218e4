"""Reads a customer's documents again, each beside the people who are declared."""

import time

from kyb.domain.customer.attachment import Attachment, DocumentDownload, PagePicture
from kyb.domain.customer.evidence import CheckedDocument, check
from kyb.domain.customer.state import Customer
from kyb.domain.errors import NoSuchRecord
from kyb.domain.run.country_risk import load_country_lists
from kyb.settings import load_settings
from kyb.storage import attachments

# A sender must not be able to hold up the case's page with many long texts.
SEARCH_TIME_S = 5


def stored_document(customer: Customer, document_id: str) -> Attachment:
    for document in customer.documents:
        if document.document_id == document_id:
            return document
    raise NoSuchRecord(
        f"This customer has no document {document_id[:64]}; `kyb customers documents` lists them."
    )


def downloadable(customer: Customer, document_id: str) -> DocumentDownload:
    document = stored_document(customer, document_id)
    return DocumentDownload(**dict(document), url=attachments.download_url(customer.customer_id, document))


def checked_documents(customer: Customer) -> list[CheckedDocument]:
    """Newest first, each set beside the people who are declared now, for as long as the time allows."""
    deadline = time.monotonic() + SEARCH_TIME_S
    return [
        checked_document(customer, document)
        if time.monotonic() < deadline
        else CheckedDocument(**dict(document))
        for document in reversed(customer.documents)
    ]


def checked_document(customer: Customer, document: Attachment) -> CheckedDocument:
    # Imported here, to keep the API's cold start short.
    from kyb.documents import stored
    from kyb.documents.doubts import doubts_about
    from kyb.documents.particulars import described

    contents = stored.load(customer.customer_id, document, customer.name)
    names = (customer.name, *customer.other_names)
    people = customer.people
    doubts = tuple(doubts_about(contents, names, customer))
    if customer.entity_kind == "sole_trader" and not contents.reading.holders:
        # A trade has no shares, so its papers need show none.
        people = tuple(entry.model_copy(update={"roles": (), "pct": None}) for entry in people)
    countries = load_country_lists(load_settings().country_risk)

    def is_risky(place: str) -> bool:
        return countries.level(place) in ("elevated", "high")

    holders = [described(it, contents.lines, contents.tables, is_risky) for it in contents.reading.holders]
    risky = {place for holder in holders for place in holder.places if is_risky(place)}
    return check(document, contents.reading, holders, contents.text, people, names, doubts, risky)


def page_picture(customer: Customer, document_id: str, page: int) -> PagePicture:
    document = checked_document(customer, stored_document(customer, document_id))
    if all(seen.page != page for seen in document.seen):
        raise NoSuchRecord("No model has read anything on that page, so there is no picture of it.")
    jpeg = attachments.read_part(customer.customer_id, document.sha256, f"{page}.jpg.base64")
    return PagePicture(jpeg=jpeg.decode())
