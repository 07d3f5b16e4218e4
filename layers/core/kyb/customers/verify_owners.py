"""A person vouches for the declared people against a document, or takes that back. Each starts a run."""

from kyb.customers.acts import record, signed
from kyb.customers.ask import require_relationship
from kyb.customers.attach import stored_document
from kyb.customers.rerun import rerun
from kyb.domain.actor import Actor
from kyb.domain.customer.asking import NewVerification
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import VerificationWithdrawn, Verified
from kyb.domain.customer.verification import fingerprint
from kyb.domain.errors import Conflict


def verify_owners(actor: Actor, customer: Customer, sent: NewVerification) -> str:
    actor.require("analyst")
    document = stored_document(customer, sent.document_id)
    verified = Verified(
        **signed(actor),
        reason=sent.reason,
        document_id=document.document_id,
        sha256=document.sha256,
        declaration=fingerprint(customer.people),
        people=customer.people,
    )

    def vet(current: Customer) -> Verified:
        require_relationship(current)
        if not current.people:
            raise Conflict("Nobody is declared, so there is nobody to verify. Ask the customer first.")
        if not verified.covers(current.people):
            raise Conflict("The declared people have just changed. Read them, and try again.")
        return verified

    after, entry = record(customer.customer_id, verified, sent.last_entry, vet)
    return rerun(actor, after, "answer", f"verification {entry.number}")


def withdraw_verification(actor: Actor, customer_id: str, sent: Reasoned) -> str:
    actor.require("analyst")
    withdrawn = VerificationWithdrawn(**signed(actor), reason=sent.reason)

    def vet(customer: Customer) -> VerificationWithdrawn:
        if customer.verification is None:
            raise Conflict("No verification stands for this customer.")
        return withdrawn

    after, entry = record(customer_id, withdrawn, sent.last_entry, vet)
    return rerun(actor, after, "answer", f"verification {entry.number}")
