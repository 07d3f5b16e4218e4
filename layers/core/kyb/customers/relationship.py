"""Ends the relationship with a customer, and puts a legal hold on its records."""

from kyb.customers.acts import record, signed
from kyb.domain.actor import Actor
from kyb.domain.customer.review import NewHold, Reasoned
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Closed, Held
from kyb.domain.errors import Conflict


def close(actor: Actor, customer_id: str, sent: Reasoned) -> Customer:
    """Monitoring stops and retention starts. What was left undecided comes back if the customer does."""
    actor.require("analyst")
    closure = Closed(**signed(actor), reason=sent.reason)

    def vet(customer: Customer) -> Closed:
        if customer.status == "closed":
            raise Conflict(f"This customer was closed on {customer.ended_on}.")
        if customer.is_escalated:
            actor.require("approver")
        return closure

    return record(customer_id, closure, sent.last_entry, vet)[0]


def hold(actor: Actor, customer_id: str, sent: NewHold) -> Customer:
    """Releasing a hold opens the way to erasure, so that takes an approver."""
    actor.require("approver" if sent.release else "analyst")
    held = Held(**signed(actor), reason=sent.reason, released=sent.release)

    def vet(customer: Customer) -> Held:
        if sent.release and not customer.on_hold:
            raise Conflict("This customer is under no hold.")
        return held

    return record(customer_id, held, sent.last_entry, vet)[0]
