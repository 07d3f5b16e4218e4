"""Clears a false hit, and takes a clearance back."""

from kyb.customers.acts import record
from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.hits import Cleared, Withdrawn
from kyb.domain.customer.review import Clearance, NewClearance, Withdrawal, clearance_bases, clearance_basis


def clear(actor: Actor, run_id: str, sent: NewClearance) -> Clearance:
    finished = finished_run(run_id)
    hit = finished.hit(sent.hit_id)
    clearance = Cleared(
        **finished.signature(actor),
        hit_id=hit.id,
        reason=sent.reason,
        basis=clearance_basis(hit),
        is_confirmed=hit.status == "confirmed",
    )
    done = record(actor, finished.customer_id, clearance, sent.last_entry)
    return Clearance.model_validate(dict(done.entry))


def withdraw(actor: Actor, run_id: str, sent: NewClearance) -> Withdrawal:
    """The run may be the one on which the hit was cleared, or any other that shows it."""
    finished = finished_run(run_id)
    hit = finished.hit(sent.hit_id)
    withdrawal = Withdrawn(
        **finished.signature(actor),
        hit_id=hit.id,
        reason=sent.reason,
        basis=clearance_basis(hit),
        bases=tuple(clearance_bases(hit)),
    )
    done = record(actor, finished.customer_id, withdrawal, sent.last_entry)
    return Withdrawal.model_validate(dict(done.entry))
