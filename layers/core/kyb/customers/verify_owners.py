"""A person vouches for the declared people against a document, which starts a run."""

from kyb.customers.acts import record, signed
from kyb.customers.attach import stored_document
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.asking import Verified
from kyb.domain.customer.asking import NewVerification
from kyb.domain.customer.state import Customer
from kyb.domain.customer.verification import fingerprint


def verify_owners(actor: Actor, customer: Customer, sent: NewVerification) -> str:
    actor.require("analyst")
    document = stored_document(customer, sent.document_id)
    verified = Verified(
        **signed(actor),
        reason=sent.reason,
        document_id=document.document_id,
        sha256=document.sha256,
        declaration=fingerprint(customer),
        people=customer.people,
    )
    return str(record(actor, customer.customer_id, verified, sent.last_entry).run_id)
