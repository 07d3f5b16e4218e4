"""Dismisses an adverse finding for a customer, and reinstates it."""

from typing import Any

from kyb.customers.acts import record
from kyb.customers.four_eyes import with_second_person
from kyb.customers.runs import FinishedRun, finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.dismissal import Dismissal, NewDismissal, Reinstatement, SeenFinding, dismissal_of
from kyb.domain.customer.sameness import is_another_company
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Dismissed, Proposal, Reinstated
from kyb.domain.errors import BadInput, Conflict


def dismiss(actor: Actor, run_id: str, sent: NewDismissal) -> Dismissal:
    actor.require("analyst")
    finished = finished_run(run_id)
    dismissal = Dismissed(**_act_on(finished, actor, sent))

    def vet(customer: Customer) -> Dismissed | Proposal:
        if is_another_company(customer.company, customer.runs[run_id].company):
            raise Conflict(f"Run {run_id} is about another company than this customer's latest.")
        return with_second_person(actor, customer, dismissal, "dismiss", ["dismiss_finding"])

    _, entry = record(finished.entered().customer_id, dismissal, sent.last_entry, vet)
    return Dismissal.model_validate(dict(entry))


def reinstate(actor: Actor, run_id: str, sent: NewDismissal) -> Reinstatement:
    """The run may be the one on which the finding was dismissed, or any other that shows it."""
    actor.require("analyst")
    finished = finished_run(run_id)
    reinstatement = Reinstated(**_act_on(finished, actor, sent))

    def vet(customer: Customer) -> Reinstated:
        if dismissal_of(reinstatement.seen, customer.dismissals) is None:
            raise Conflict(f"No dismissal stands for finding {reinstatement.finding_id} of run {run_id}.")
        return reinstatement

    _, entry = record(finished.entered().customer_id, reinstatement, sent.last_entry, vet)
    return Reinstatement.model_validate(dict(entry))


def _act_on(finished: FinishedRun, actor: Actor, sent: NewDismissal) -> dict[str, Any]:
    finding = finished.result.research.finding(sent.finding_id.strip())
    if finding is None:
        raise BadInput(f"finding_id: run {finished.run.run_id} has no such finding")
    about = {"finding_id": finding.id, "reason": sent.reason, "seen": SeenFinding.of(finding)}
    return finished.signature(actor) | about
