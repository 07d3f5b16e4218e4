"""Attaches documents to a customer."""

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Literal

from kyb.customers.acts import record, signed
from kyb.customers.contradictions import with_contradictions
from kyb.customers.documents import stored_document
from kyb.customers.rerun import rerun
from kyb.customers.world import require_own_world
from kyb.documents.checking import checked_document
from kyb.domain.actor import KYB, Actor
from kyb.domain.customer.acts.asking import Attached, VerificationWithdrawn
from kyb.domain.customer.acts.monitoring import NamesRead
from kyb.domain.customer.attachment import (
    AttachedDocument,
    Attachment,
    NewDocument,
    Upload,
    check_room,
)
from kyb.domain.customer.reading import Received
from kyb.domain.customer.state import Customer
from kyb.domain.errors import BadInput, Conflict, KybError, NoSuchRecord, TooLarge
from kyb.storage import attachments, aws, timeline

_REFUSALS = {error.__name__: error for error in (Conflict, NoSuchRecord, TooLarge)}


def start_upload(actor: Actor, customer: Customer) -> Upload:
    actor.require("analyst")
    _check_open_to_documents(customer)
    return attachments.new_upload(customer.customer_id)


def attach(actor: Actor, customer: Customer, sent: NewDocument) -> AttachedDocument:
    """The same bytes are one document, however often and under whatever name they are sent."""
    actor.require("analyst")
    try:
        return _attach(actor, customer, sent)
    finally:
        attachments.discard_upload(customer.customer_id, sent.upload_id)


def follow_model(
    customer_id: str, document_id: str, show: Callable[[str, str, Attachment], tuple[set[str], bool]]
) -> None:
    """`show` gives the names that the model read, and whether one of them calls for a check."""
    customer = timeline.load(customer_id)
    if customer.status == "erased":
        return
    document = stored_document(customer, document_id)
    names, needs_check = show(customer_id, customer.name, document)
    if new := sorted(names.difference(customer.document_names)):
        record(KYB, customer_id, NamesRead(**signed(KYB), document_id=document_id, names=tuple(new)))
    if needs_check:
        rerun(KYB, customer, "document", f"model {document_id}")
    customer = timeline.load(customer_id)
    is_later = customer.verification is not None and customer.verification.at < document.at
    if is_later and checked_document(customer, document).contradicts:
        reason = f"As a model read it, {document_id} contradicts the owners."
        record(KYB, customer_id, VerificationWithdrawn(**signed(KYB), reason=reason))


def _attach(actor: Actor, customer: Customer, sent: NewDocument) -> AttachedDocument:
    _check_open_to_documents(customer)
    content = attachments.uploaded(customer.customer_id, sent.upload_id)
    sha256 = hashlib.sha256(content).hexdigest()
    document_id = f"d-{sha256[:20]}"
    known = next((document for document in customer.documents if document.sha256 == sha256), None)
    acts = timeline.acts(customer.customer_id) if known else ()
    if known and any(isinstance(it, Attached) and (it.sha256, it.by) == (sha256, actor.id) for it in acts):
        return AttachedDocument(**dict(known))
    read = dict(known or _received(customer, sent, sha256))
    fields = {"document_id": document_id, "name": sent.name, "sha256": sha256, "size": len(content)}
    attached = Attached.model_validate(read | fields | signed(actor))
    done = record(actor, customer.customer_id, attached, complete=with_contradictions)
    if read.get("wants_model"):
        _call_reader({"customer_id": customer.customer_id, "document_id": document_id}, "Event")
    return AttachedDocument(**dict(stored_document(done.customer, document_id)), run_id=done.run_id)


def _received(customer: Customer, sent: NewDocument, sha256: str) -> Received:
    """The function stores the file, before there is an entry that points at it."""
    require_own_world(customer.world)
    asked = {
        "customer_id": customer.customer_id,
        "company": customer.name,
        "sent": {"upload_id": sent.upload_id, "name": sent.name},
        "sha256": sha256,
    }
    reply = json.loads(_call_reader(asked, "RequestResponse"))
    if "refused" in reply:
        raise _REFUSALS.get(reply["refused"], BadInput)(reply["why"])
    return Received.model_validate(reply)


def _call_reader(event: Mapping[str, object], how: Literal["Event", "RequestResponse"]) -> bytes:
    failed = KybError("The document could not be read just now. Send it again.")
    try:
        reply = aws.functions().invoke(
            FunctionName=aws.resource("KYB_DOCUMENTS_FUNCTION"), InvocationType=how, Payload=json.dumps(event)
        )
    except aws.ERRORS as error:
        raise failed from error
    if "FunctionError" in reply:
        raise failed
    return reply["Payload"].read()


def _check_open_to_documents(customer: Customer) -> None:
    if customer.status == "erased":
        raise Conflict("This customer was erased.")
    check_room(len(customer.documents))
