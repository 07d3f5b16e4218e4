"""Settles a `needs_input` run by starting its successor."""

from kyb.customers.runs import finished_run
from kyb.customers.start import launch, new_run
from kyb.domain.actor import Actor
from kyb.domain.company import Company
from kyb.domain.errors import BadInput, Conflict
from kyb.domain.review import Choice
from kyb.storage import queue


def choose(actor: Actor, run_id: str, sent: Choice) -> str:
    """Returns the successor's id."""
    actor.require("analyst")
    finished = finished_run(run_id)
    candidates = {candidate.id: candidate for candidate in finished.result.candidates}
    if not candidates:
        raise Conflict(f"Run {run_id} is {finished.result.status} and has no candidates to choose from.")
    chosen = candidates.get(sent.candidate_id.strip().lower())
    if chosen is None:
        raise BadInput(f"candidate_id: this run's candidates are {', '.join(candidates)}")
    successor = new_run(
        actor,
        finished.run.request.model_copy(update={"idempotency_key": None}),
        ("choice", run_id, chosen.id),
        previous_run_id=run_id,
        chosen=Company.model_validate(chosen.model_dump()),
    )
    launch(successor)
    queue.note(run_id, "next_run_id", successor.run_id)
    return successor.run_id
