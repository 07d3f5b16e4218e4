"""Confirms a true match, and lifts the restriction that follows from it."""

from kyb.customers.acts import record, signed
from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.restriction import Confirmed, Lifted
from kyb.domain.customer.review import NewClearance, Reasoned
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict


def confirm_match(actor: Actor, run_id: str, sent: NewClearance) -> Customer:
    finished = finished_run(run_id)
    hit = finished.hit(sent.hit_id)
    if hit.topic == "pep":
        raise Conflict("A public office is no ground for a restriction. If it is theirs, approve or reject.")
    confirmed = Confirmed(
        **finished.signature(actor),
        **hit.model_dump(include={"party_name", "list", "entry_id"}),
        customer_id=finished.customer_id,
        hit_id=hit.id,
        reason=sent.reason,
    )
    return record(actor, finished.customer_id, confirmed, sent.last_entry).customer


def lift(actor: Actor, customer: Customer, sent: Reasoned) -> Customer:
    lifted = Lifted(**signed(actor), reason=sent.reason)
    return record(actor, customer.customer_id, lifted, sent.last_entry).customer
