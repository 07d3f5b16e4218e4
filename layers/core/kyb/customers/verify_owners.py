"""A person vouches for the declared people against a document, or adopts its holders. Each starts a run."""

from kyb.customers.acts import acts_for_two, record, signed
from kyb.customers.contradictions import objections_from_others
from kyb.customers.decide import refuse_during_correction
from kyb.customers.documents import stored_document
from kyb.customers.layers import looked_through, papers_for_each_layer, undeclared_holders
from kyb.customers.runs import last_completed
from kyb.documents.checking import checked_document
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.asking import Adopted, Verified
from kyb.domain.customer.asking import NewAdoption, NewVerification
from kyb.domain.customer.declaration import MAX_PEOPLE
from kyb.domain.customer.evidence import as_owners
from kyb.domain.customer.state import Customer
from kyb.domain.customer.verification import fingerprint
from kyb.domain.errors import Conflict
from kyb.domain.run.ownership import Ownership


def verify_owners(actor: Actor, customer: Customer, sent: NewVerification) -> str:
    actor.require("analyst")
    document = stored_document(customer, sent.document_id)
    checked = checked_document(customer, document)
    owners = (holder for holder in checked.holders if holder.declared and not holder.conflict)
    result = last_completed(customer)
    traced = result.ownership if result else Ownership()
    papers = papers_for_each_layer(customer, document, traced) if checked.objections else set()
    unproved = () if papers else checked.objections
    objections = (
        *unproved,
        *objections_from_others(customer, document, papers),
        *undeclared_holders(customer, traced),
    )
    verified = Verified(
        **signed(actor),
        reason=sent.reason,
        document_id=document.document_id,
        sha256=document.sha256,
        declaration=fingerprint(customer),
        particulars=tuple(it for owner in owners for it in (owner.birth_date, owner.number) if it),
        looks_through=tuple(party.name for party in looked_through(customer, traced)),
        other_documents=tuple(sorted(papers - {document.document_id})),
        people=customer.people,
        objections=objections,
        despite=sent.despite if objections else None,
        needs_approval=bool(objections) and "approve" in acts_for_two(actor),
    )
    done = record(actor, customer.customer_id, verified, sent.last_entry, admit=refuse_during_correction)
    return str(done.run_id)


def adopt(actor: Actor, customer: Customer, sent: NewAdoption) -> str:
    actor.require("analyst")
    document = checked_document(customer, stored_document(customer, sent.document_id))
    if not document.holders:
        raise Conflict(f"No holders were read from {document.document_id}. Enter them as an answer instead.")
    if len(document.holders) > MAX_PEOPLE:
        raise Conflict(f"It has more than {MAX_PEOPLE} holders. Enter the largest as an answer instead.")
    owners = as_owners(document.holders, customer.people, (customer.name, *customer.other_names))
    adopted = Adopted(
        **signed(actor), document_id=document.document_id, people=owners, sent_digest=document.sha256[:16]
    )
    return str(record(actor, customer.customer_id, adopted, sent.last_entry).run_id)
