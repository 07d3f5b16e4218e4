"""Clears false hits, and takes a clearance back."""

from kyb.customers.acts import record, record_all
from kyb.customers.runs import FinishedRun, finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.hits import Cleared, Withdrawn
from kyb.domain.customer.review import Clearance, Withdrawal, clearance_bases, clearance_basis
from kyb.domain.customer.sent import NewClearance, NewClearances


def clear(actor: Actor, run_id: str, sent: NewClearance) -> Clearance:
    actor.require("analyst")
    finished = finished_run(run_id)
    clearance = clearance_of(actor, finished, sent.hit_id, sent.reason)
    done = record(actor, finished.customer_id, clearance, sent.last_entry)
    return Clearance.model_validate(dict(done.entry))


def clear_all(actor: Actor, run_id: str, sent: NewClearances) -> list[Clearance]:
    """A second person confirms several proposals by the same call."""
    actor.require("analyst")
    finished = finished_run(run_id)
    hit_ids = dict.fromkeys(hit_id.strip() for hit_id in sent.hit_ids)
    clearances = [clearance_of(actor, finished, hit_id, sent.reason) for hit_id in hit_ids]
    done = record_all(actor, finished.customer_id, clearances, sent.last_entry)
    return [Clearance.model_validate(dict(entry)) for entry in done]


def clearance_of(actor: Actor, finished: FinishedRun, hit_id: str, reason: str) -> Cleared:
    hit = finished.hit(hit_id)
    return Cleared(
        **finished.signature(actor),
        hit_id=hit.id,
        reason=reason,
        basis=clearance_basis(hit),
        is_confirmed=hit.status == "confirmed",
    )


def withdraw(actor: Actor, run_id: str, sent: NewClearance) -> Withdrawal:
    """The run may be the one on which the hit was cleared, or any other that shows it."""
    actor.require("analyst")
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
