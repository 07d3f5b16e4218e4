"""Settles a `needs_input` run by starting its successor."""

from kyb.customers.acts import signed
from kyb.customers.runs import finished_run
from kyb.customers.start import launch, new_run
from kyb.domain.actor import Actor
from kyb.domain.customer.case_rules import repeat_of
from kyb.domain.customer.review import Choice
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Chosen
from kyb.domain.errors import BadInput, Conflict
from kyb.domain.run.company import Company
from kyb.domain.run.result import Registration
from kyb.storage import run_list, timeline
from kyb.storage.belonging import moved_by_choice


def choose(actor: Actor, run_id: str, sent: Choice) -> str:
    """Returns the successor's id, which is the same whenever this candidate of this run is chosen."""
    actor.require("analyst")
    finished = finished_run(run_id)
    candidates = {candidate.id: candidate for candidate in finished.result.candidates}
    if not candidates:
        raise Conflict(f"Run {run_id} is {finished.result.status} and has no candidates to choose from.")
    chosen = candidates.get(sent.candidate_id.strip().lower())
    if chosen is None:
        raise BadInput(f"candidate_id: this run's candidates are {', '.join(candidates)}")
    request = finished.run.request.model_copy(update={"idempotency_key": None})
    company = Registration.of(chosen)
    successor = new_run(
        actor,
        request,
        ("choice", run_id, chosen.id),
        previous_run_id=run_id,
        chosen=Company.model_validate(chosen.model_dump()),
        cause=finished.run.cause,
    )

    def next_entry(customer: Customer) -> Chosen | None:
        if any(entry.key == successor.run_id for entry in customer.timeline):
            return None
        repeat_of(customer, successor.run_id, sent.last_entry)
        return Chosen(
            **signed(actor),
            key=successor.run_id,
            run_id=run_id,
            candidate_id=chosen.id,
            company=company,
            next_run_id=successor.run_id,
            moved_to=moved_by_choice(customer, request, company),
        )

    customer = timeline.append(finished.entered().customer_id, next_entry)
    choice = next(it for it in customer.timeline if isinstance(it, Chosen) and it.key == successor.run_id)
    launch(successor.model_copy(update={"customer_id": choice.moved_to or customer.customer_id}))
    run_list.note(run_id, "next_run_id", successor.run_id)
    return successor.run_id
