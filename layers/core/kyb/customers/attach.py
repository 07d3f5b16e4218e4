"""Attaches documents to a customer, and reads them again."""

import hashlib
import time

from kyb.customers.acts import record, signed
from kyb.customers.file_text import read_file
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.asking import Attached
from kyb.domain.customer.attachment import Attachment, DocumentDownload, NewDocument, Upload, check_room
from kyb.domain.customer.mentions import CheckedDocument, Mention, mentions
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict, NoSuchRecord
from kyb.storage import attachments, timeline

# A sender must not be able to hold up the case's page with many long texts.
SEARCH_TIME_S = 5


def start_upload(actor: Actor, customer: Customer) -> Upload:
    actor.require("analyst")
    _check_open_to_documents(customer)
    return attachments.new_upload(customer.customer_id)


def attach(actor: Actor, customer: Customer, sent: NewDocument) -> Attachment:
    """The same bytes are one document, however often and under whatever name they are sent."""
    actor.require("analyst")
    content = attachments.uploaded(customer.customer_id, sent.upload_id)
    try:
        return _attach(actor, customer, sent.name, content)
    finally:
        attachments.discard_upload(customer.customer_id, sent.upload_id)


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
    """Newest first, each searched for the people who are declared now, for as long as the time allows."""
    deadline = time.monotonic() + SEARCH_TIME_S
    checked = []
    for document in reversed(customer.documents):
        found: tuple[Mention, ...] = ()
        if customer.people and document.has_text and time.monotonic() < deadline:
            found = mentions(customer.people, attachments.read_text(customer.customer_id, document))
        checked.append(CheckedDocument(**dict(document), mentions=found))
    return checked


def _attach(actor: Actor, customer: Customer, name: str, content: bytes) -> Attachment:
    _check_open_to_documents(customer)
    sha256 = hashlib.sha256(content).hexdigest()
    document_id = f"d-{sha256[:20]}"
    sent_before = [
        entry
        for entry in timeline.acts(customer.customer_id)
        if isinstance(entry, Attached) and entry.sha256 == sha256
    ]
    if any(entry.by == actor.id for entry in sent_before):
        return stored_document(customer, document_id)
    file = read_file(name, content)
    attached = Attached(
        **signed(actor),
        document_id=document_id,
        name=name,
        sha256=sha256,
        size=len(content),
        media_type=file.media_type,
        legibility=file.legibility,
    )
    # Written before the entry that points at it.
    attachments.store(customer.customer_id, attached, content, file.text)
    return stored_document(record(actor, customer.customer_id, attached).customer, document_id)


def _check_open_to_documents(customer: Customer) -> None:
    if customer.status == "erased":
        raise Conflict("This customer was erased.")
    check_room(len(customer.documents))
