"""Dismisses an adverse finding for a customer, and reinstates it."""

from typing import Any

from kyb.customers.acts import record
from kyb.customers.runs import FinishedRun, finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.findings import Dismissed, Reinstated
from kyb.domain.customer.dismissal import Dismissal, NewDismissal, Reinstatement, SeenFinding
from kyb.domain.errors import BadInput
from kyb.storage import timeline


def dismiss(actor: Actor, run_id: str, sent: NewDismissal) -> Dismissal:
    actor.require("analyst")
    finished = finished_run(run_id)
    done = record(actor, finished.customer_id, Dismissed(**_act_on(finished, actor, sent)), sent.last_entry)
    return Dismissal.model_validate(dict(done.entry))


def reinstate(actor: Actor, run_id: str, sent: NewDismissal) -> Reinstatement:
    """The run may be the one on which the finding was dismissed, or any other that shows it."""
    actor.require("analyst")
    finished = finished_run(run_id)
    done = record(actor, finished.customer_id, Reinstated(**_act_on(finished, actor, sent)), sent.last_entry)
    return Reinstatement.model_validate(dict(done.entry))


def _act_on(finished: FinishedRun, actor: Actor, sent: NewDismissal) -> dict[str, Any]:
    seen = _finding(finished, sent.finding_id.strip())
    return finished.signature(actor) | {"finding_id": seen.id, "reason": sent.reason, "seen": seen}


def _finding(finished: FinishedRun, finding_id: str) -> SeenFinding:
    """One that the case analyst found is in no result. Its concern names the run that it was added to."""
    if finding := finished.result.research.finding(finding_id):
        return SeenFinding.of(finding)
    for concern in timeline.load(finished.customer_id).concerns.values():
        seen = concern.seen_finding
        if seen and (seen.id, concern.last_run_id) == (finding_id, finished.run.run_id):
            return seen
    raise BadInput(f"finding_id: run {finished.run.run_id} has no such finding")
