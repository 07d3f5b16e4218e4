"""Dismisses an adverse finding for a customer, and reinstates it."""

from typing import Any

from kyb.customers.acts import record
from kyb.customers.runs import FinishedRun, finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.findings import Dismissed, Reinstated
from kyb.domain.customer.dismissal import Dismissal, NewDismissal, Reinstatement, SeenFinding
from kyb.domain.errors import BadInput


def dismiss(actor: Actor, run_id: str, sent: NewDismissal) -> Dismissal:
    finished = finished_run(run_id)
    done = record(actor, finished.customer_id, Dismissed(**_act_on(finished, actor, sent)), sent.last_entry)
    return Dismissal.model_validate(dict(done.entry))


def reinstate(actor: Actor, run_id: str, sent: NewDismissal) -> Reinstatement:
    """The run may be the one on which the finding was dismissed, or any other that shows it."""
    finished = finished_run(run_id)
    done = record(actor, finished.customer_id, Reinstated(**_act_on(finished, actor, sent)), sent.last_entry)
    return Reinstatement.model_validate(dict(done.entry))


def _act_on(finished: FinishedRun, actor: Actor, sent: NewDismissal) -> dict[str, Any]:
    finding = finished.result.research.finding(sent.finding_id.strip())
    if finding is None:
        raise BadInput(f"finding_id: run {finished.run.run_id} has no such finding")
    about = {"finding_id": finding.id, "reason": sent.reason, "seen": SeenFinding.of(finding)}
    return finished.signature(actor) | about
