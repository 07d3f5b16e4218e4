"""Approves, rejects or escalates."""

from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.errors import Conflict
from kyb.domain.review import Decision, NewDecision
from kyb.storage import events, queue
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import DECISION


def decide(actor: Actor, run_id: str, sent: NewDecision) -> Decision:
    actor.require("analyst")
    finished = finished_run(run_id)
    if sent.result_hash not in (None, finished.result_hash):
        raise Conflict("result_hash: is not the hash of this run's result; read the result again")
    case = CaseFile(run_id)
    decision = Decision(**finished.signature(actor), decision=sent.decision, reason=sent.reason)
    # A caller who repeats a call that failed half-way gets the first decision, and its event.
    latest = case.all(DECISION)[-1:]
    if latest and latest[0].model_copy(update={"at": decision.at}) == decision:
        decision = latest[0]
    else:
        case.append(DECISION, decision)
    queue.note(run_id, "decision", decision.decision)
    detail = decision.model_dump(mode="json", include={"run_id", "decision", "result_hash", "at"})
    events.emit("Decision Recorded", detail | {"reference": finished.result.request.reference})
    return decision
