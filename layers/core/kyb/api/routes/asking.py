"""A customer's documents, its link, its answers, and the verification of its owners."""

import os

from aws_lambda_powertools.event_handler import Response

from kyb.api.acting import act_on, do
from kyb.api.routing import Accepted, Area, Caller, Id, accepted
from kyb.customers.ask import answer, ask
from kyb.customers.attach import attach, start_upload
from kyb.customers.documents import checked_documents, downloadable, page_picture
from kyb.customers.find import stored_customer
from kyb.customers.verify_owners import adopt, verify_owners
from kyb.domain.customer.acts.asking import LinkRevoked, VerificationWithdrawn
from kyb.domain.customer.asking import CustomerAnswer, Link, NewAdoption, NewLink, NewVerification
from kyb.domain.customer.attachment import (
    AttachedDocument,
    DocumentDownload,
    NewDocument,
    PagePicture,
    Upload,
)
from kyb.domain.customer.evidence import CheckedDocument
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import Reasoned

routes = Area()


@routes.post("/v1/customers/<id>/uploads", status_code=201)
def add_upload(actor: Caller, id: Id) -> Upload:
    """The first step in attaching a document: a form that takes one file of up to 20 MB."""
    return start_upload(actor, stored_customer(id))


@routes.post("/v1/customers/<id>/documents", status_code=201)
def add_document(actor: Caller, id: Id, sent: NewDocument) -> AttachedDocument:
    """Attaches the uploaded file and screens its names. One that is unreadable is kept, and said to be so."""
    return attach(actor, stored_customer(id), sent)


@routes.get("/v1/customers/<id>/documents")
def list_documents(id: Id) -> list[CheckedDocument]:
    """Newest first, each with its holders, and the declared names and shares that stand in its text."""
    return checked_documents(stored_customer(id))


@routes.get("/v1/customers/<id>/documents/<document_id>")
def get_document(id: Id, document_id: Id) -> DocumentDownload:
    """One document, with a short-lived address at which it is served as an attachment."""
    return downloadable(stored_customer(id), document_id)


@routes.get("/v1/customers/<id>/documents/<document_id>/pages/<page>")
def get_page(id: Id, document_id: Id, page: int) -> PagePicture:
    """A page of a scan as a model was shown it."""
    return page_picture(stored_customer(id), document_id, page)


@routes.post("/v1/customers/<id>/adoption", status_code=202)
def add_adoption(actor: Caller, id: Id, sent: NewAdoption) -> Response[Accepted]:
    """Declares a document's holders as the owners, and starts a run."""
    return accepted(adopt(actor, stored_customer(id), sent))


@routes.post("/v1/customers/<id>/link", status_code=201)
def add_link(actor: Caller, id: Id, sent: NewLink) -> Link:
    """Makes a link at which the customer answers, in place of any earlier one. The case then waits."""
    return ask(actor, stored_customer(id), sent, os.environ.get("KYB_ANSWER_ADDRESS"))


@routes.post("/v1/customers/<id>/link/revocation")
def revoke_link(actor: Caller, id: Id, sent: Reasoned) -> CustomerRecord:
    """Ends the link at once. The case is open again."""
    return act_on(actor, id, LinkRevoked, sent)


@routes.post("/v1/customers/<id>/answers", status_code=202)
def add_answer(actor: Caller, id: Id, sent: CustomerAnswer) -> Response[Accepted]:
    """Takes the customer's answer from a form of your own, and starts a run. Attach its documents first."""
    return accepted(answer(actor, stored_customer(id), sent))


@routes.post("/v1/customers/<id>/verification", status_code=202)
def add_verification(actor: Caller, id: Id, sent: NewVerification) -> Response[Accepted]:
    """The caller vouches for the declared people against a document, and a run starts."""
    return accepted(verify_owners(actor, stored_customer(id), sent))


@routes.post("/v1/customers/<id>/verification/withdrawal", status_code=202)
def add_verification_withdrawal(actor: Caller, id: Id, sent: Reasoned) -> Response[Accepted]:
    """Takes the verification back, and starts a run without it."""
    return accepted(str(do(actor, id, VerificationWithdrawn, sent).run_id))
