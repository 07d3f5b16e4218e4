"""Clears a false hit, and takes a clearance back."""

from kyb.customers.acts import record
from kyb.customers.four_eyes import with_second_person
from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.review import Clearance, NewClearance, Withdrawal, clearance_bases, clearance_basis
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Cleared, Proposal, Withdrawn
from kyb.domain.errors import Conflict
from kyb.domain.run.policy import FourEyesAct
from kyb.steps.history import standing_clearances


def clear(actor: Actor, run_id: str, sent: NewClearance) -> Clearance:
    actor.require("analyst")
    finished = finished_run(run_id)
    hit = finished.hit(sent.hit_id)
    signature = finished.signature(actor)
    clearance = Cleared(**signature, hit_id=hit.id, reason=sent.reason, basis=clearance_basis(hit))

    def vet(customer: Customer) -> Cleared | Proposal:
        # A run that enjoyed a clearance shows the hit as `cleared`, whatever it was.
        statuses = {
            seen.status for run in customer.runs.values() for seen in run.hits if seen.hit_id == hit.id
        }
        grounds: list[FourEyesAct] = ["clear_confirmed_hit"] if "confirmed" in statuses else []
        return with_second_person(actor, customer, clearance, "clear", [*grounds, "clear_hit"])

    _, entry = record(finished.entered().customer_id, clearance, sent.last_entry, vet)
    return Clearance.model_validate(dict(entry))


def withdraw(actor: Actor, run_id: str, sent: NewClearance) -> Withdrawal:
    """The run may be the one on which the hit was cleared, or any other that shows it."""
    actor.require("analyst")
    finished = finished_run(run_id)
    hit = finished.hit(sent.hit_id)
    signature = finished.signature(actor)
    withdrawal = Withdrawn(**signature, hit_id=hit.id, reason=sent.reason, basis=clearance_basis(hit))

    def vet(customer: Customer) -> Withdrawn:
        for clearance in reversed(standing_clearances(customer, None)):
            if clearance.basis in clearance_bases(hit):
                return withdrawal.model_copy(update={"basis": clearance.basis})
        raise Conflict(f"No clearance stands for hit {hit.id} as run {run_id} shows it.")

    _, entry = record(finished.entered().customer_id, withdrawal, sent.last_entry, vet)
    return Withdrawal.model_validate(dict(entry))
