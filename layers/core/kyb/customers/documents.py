"""Reads a customer's documents again, each beside the people who are declared."""

import time

from kyb.documents.checking import checked_document
from kyb.domain.customer.attachment import Attachment, DocumentDownload, PagePicture
from kyb.domain.customer.evidence import CheckedDocument
from kyb.domain.customer.state import Customer
from kyb.domain.errors import NoSuchRecord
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


def page_picture(customer: Customer, document_id: str, page: int) -> PagePicture:
    document = checked_document(customer, stored_document(customer, document_id))
    if all(seen.page != page for seen in document.seen):
        raise NoSuchRecord("No model has read anything on that page, so there is no picture of it.")
    jpeg = attachments.read_part(customer.customer_id, document.sha256, f"{page}.jpg.base64")
    return PagePicture(jpeg=jpeg.decode())
