"""What analysts do with a finished run. Each act is appended beside the result, which never changes."""

import hashlib
from typing import Any

from kyb.api.routing import Call
from kyb.api.runs import stored_run
from kyb.api.schemas import Accepted
from kyb.domain.errors import BadInput, Conflict
from kyb.domain.review import (
    Choice,
    Clearance,
    Decision,
    NewClearance,
    NewDecision,
    Review,
    clearance_basis,
    customer_id,
)
from kyb.domain.run import Result
from kyb.domain.value import now
from kyb.steps.intake import continue_run
from kyb.storage import events, queue
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import CLEARANCE, DECISION, RESULT
from kyb.storage.review import stored_review


def get_review(call: Call) -> Review:
    """The result's hash, and the decisions, clearances and exports that stand beside it."""
    return stored_review(stored_run(call).run_id)


def choose_candidate(call: Call) -> Accepted:
    """Settles a `needs_input` run by starting its successor."""
    wanted = call.parsed_body(Choice).candidate_id.strip().lower()
    result, _ = finished(call)
    if not result.candidates:
        raise Conflict(f"Run {call.run_id} is {result.status} and has no candidates to choose from.")
    candidates = {candidate.id: candidate for candidate in result.candidates}
    if wanted not in candidates:
        raise BadInput(f"candidate_id: this run's candidates are {', '.join(candidates)}")
    return Accepted(run_id=continue_run(stored_run(call), candidates[wanted]))


def add_decision(call: Call) -> Decision:
    """Records a decision and emits `Decision Recorded`. The latest decision is the one that stands."""
    sent = call.parsed_body(NewDecision)
    result, signature = finished(call)
    if sent.result_hash not in (None, signature["result_hash"]):
        raise Conflict("result_hash: is not the hash of this run's result; read the result again")
    case, decision = CaseFile(call.run_id), Decision(**signature, decision=sent.decision, reason=sent.reason)
    # A caller who repeats a call that failed half-way gets the first decision, and its event.
    latest = case.all(DECISION)[-1:]
    if latest and latest[0].model_copy(update={"at": decision.at}) == decision:
        decision = latest[0]
    else:
        case.append(DECISION, decision)
    queue.note(call.run_id, "decision", decision.decision)
    detail = decision.model_dump(mode="json", include={"run_id", "decision", "result_hash", "at"})
    events.emit("Decision Recorded", detail | {"reference": result.request.reference})
    return decision


def add_clearance(call: Call) -> Clearance:
    """Clears a false hit for this customer, party and entry, in later runs, until the entry changes."""
    sent = call.parsed_body(NewClearance)
    result, signature = finished(call)
    hit = next((hit for hit in result.screening.hits if hit.id == sent.hit_id.strip()), None)
    if hit is None:
        raise BadInput(f"hit_id: run {call.run_id} has no such hit")
    basis = clearance_basis(hit)
    made = Clearance(**signature, hit_id=hit.id, reason=sent.reason, basis=basis)
    clearance = CaseFile(call.run_id).put(CLEARANCE, made, basis)
    CaseFile(customer_id(result.request, result.company)).put(CLEARANCE, clearance, basis)
    return clearance


def finished(call: Call) -> tuple[Result, dict[str, Any]]:
    """The run's result, and the fields that sign an act on it."""
    stored = CaseFile(stored_run(call).run_id).verbatim(RESULT)
    if stored is None:
        raise Conflict(f"Run {call.run_id} has not ended yet.")
    result_hash = hashlib.sha256(stored).hexdigest()
    signature = {"run_id": call.run_id, "by": call.caller, "at": now(), "result_hash": result_hash}
    return Result.model_validate_json(stored), signature
