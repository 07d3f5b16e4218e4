"""Checks a customer again, which may reopen it, and moves a reference from one customer to another."""

import uuid

from kyb.customers.acts import record, signed
from kyb.customers.find import stored_customer
from kyb.customers.rerun import rerun
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.relationship import ReferenceMoved, Reopened
from kyb.domain.customer.sent import NewReferenceMove, NewRun
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.storage import timeline


def check_again(actor: Actor, customer: Customer, sent: NewRun) -> str:
    actor.require("analyst")
    if customer.closed_at and sent.reason is None:
        raise Conflict("reason: this customer is closed, and a check would reopen it. To do that, say why.")
    key = sent.idempotency_key or uuid.uuid4().hex
    last = timeline.entry(customer.customer_id, customer.last_entry)
    if sent.reason and (customer.closed_at or last.key == key):
        reopened = Reopened(**signed(actor), reason=sent.reason, key=key)
        return str(record(actor, customer.customer_id, reopened).run_id)
    return rerun(actor, customer, "request", f"asked {key}", fresh=sent.fresh)


def move_reference(actor: Actor, holder: Customer, sent: NewReferenceMove) -> Customer:
    """Gives the customer that has it now."""
    actor.require("analyst")
    taker = stored_customer(sent.to)
    if holder.reference is None:
        raise Conflict("This customer has no reference to move.")
    if taker.reference:
        raise Conflict(f"to: that customer has the reference {taker.reference} already.")
    if taker.status == "erased" or taker.world != holder.world:
        raise Conflict("to: a reference cannot move to an erased customer, or into or out of the demo.")
    moved = ReferenceMoved(
        **signed(actor),
        reference=holder.reference,
        from_customer_id=holder.customer_id,
        to_customer_id=taker.customer_id,
        reason=sent.reason,
    )
    record(actor, holder.customer_id, moved, sent.last_entry)
    return timeline.load(taker.customer_id)
