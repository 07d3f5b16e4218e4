"""Clears a false hit."""

from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.errors import BadInput
from kyb.domain.review import Clearance, NewClearance, clearance_basis, customer_id
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import CLEARANCE


def clear(actor: Actor, run_id: str, sent: NewClearance) -> Clearance:
    actor.require("analyst")
    finished = finished_run(run_id)
    result = finished.result
    hit = next((hit for hit in result.screening.hits if hit.id == sent.hit_id.strip()), None)
    if hit is None:
        raise BadInput(f"hit_id: run {run_id} has no such hit")
    basis = clearance_basis(hit)
    made = Clearance(**finished.signature(actor), hit_id=hit.id, reason=sent.reason, basis=basis)
    clearance = CaseFile(run_id).put(CLEARANCE, made, basis)
    CaseFile(customer_id(result.request, result.company)).put(CLEARANCE, clearance, basis)
    return clearance
