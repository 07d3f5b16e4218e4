"""Confirms a true match, and lifts the restriction that follows from it."""

from kyb.customers.acts import record, record_all, signed
from kyb.customers.runs import FinishedRun, finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.restriction import Confirmed, Lifted
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.sent import NewClearances
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.storage import timeline


def confirm_matches(actor: Actor, run_id: str, sent: NewClearances) -> Customer:
    actor.require("analyst")
    finished = finished_run(run_id)
    confirmations = [confirmation_of(actor, finished, it, sent.reason) for it in dict.fromkeys(sent.hit_ids)]
    record_all(actor, finished.customer_id, confirmations, sent.last_entry)
    return timeline.load(finished.customer_id)


def confirmation_of(actor: Actor, finished: FinishedRun, hit_id: str, reason: str) -> Confirmed:
    hit = finished.hit(hit_id)
    if hit.topic == "pep":
        raise Conflict("A public office is no ground for a restriction. If it is theirs, approve or reject.")
    return Confirmed(
        **finished.signature(actor),
        **hit.model_dump(include={"party_name", "list", "entry_id"}),
        customer_id=finished.customer_id,
        hit_id=hit.id,
        reason=reason,
    )


def lift(actor: Actor, customer: Customer, sent: Reasoned) -> Customer:
    lifted = Lifted(**signed(actor), reason=sent.reason)
    return record(actor, customer.customer_id, lifted, sent.last_entry).customer
