"""Settles a `needs_input` run by starting its successor, and corrects a mistaken choice."""

from kyb.customers.acts import record, signed
from kyb.customers.runs import finished_run
from kyb.customers.sequels import follow
from kyb.customers.start import successor_of
from kyb.customers.world import require_own_world
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.choice import Chosen
from kyb.domain.customer.sent import Choice
from kyb.domain.customer.state import Customer
from kyb.domain.errors import BadInput, Conflict
from kyb.domain.run.result import Registration, Run
from kyb.domain.value import digest
from kyb.storage import run_list, timeline
from kyb.storage.belonging import Place, claim_of, place_for, place_of_company


def choose(actor: Actor, run_id: str, sent: Choice) -> str:
    """Returns the successor's id. Choosing the same candidate again gives the same one."""
    actor.require("analyst")
    finished = finished_run(run_id)
    candidate_ids = [candidate.id for candidate in finished.result.candidates]
    if not candidate_ids:
        raise Conflict(f"Run {run_id} is {finished.result.status} and has no candidates to choose from.")
    candidate_id = sent.candidate_id.strip().lower()
    if candidate_id not in candidate_ids:
        raise BadInput(f"candidate_id: this run's candidates are {', '.join(candidate_ids)}")
    require_own_world(finished.run.request.world)

    customer = timeline.publish(finished.customer_id)
    earlier = _choices(customer, run_id)
    if earlier and earlier[-1].candidate_id == candidate_id:
        return str(follow(customer, earlier[-1]))
    successor = successor_of(actor, run_id, candidate_id)
    next_run_id = "r-" + digest(successor.run_id, len(earlier))[:20] if earlier else successor.run_id
    choice = Chosen(
        **signed(actor),
        key=next_run_id,
        run_id=run_id,
        candidate_id=candidate_id,
        company=Registration.of(successor.chosen),
        next_run_id=next_run_id,
        reason=sent.reason if earlier else None,
    )

    def with_its_customer(choice: Chosen, current: Customer) -> Chosen:
        if _choices(current, run_id) != earlier:
            raise Conflict("Someone has just chosen among these candidates. Read the run, and try again.")
        if current.closed_at and not earlier:
            raise Conflict("This customer is closed. Send the request again to reopen it.")
        mistaken = _mistaken_customer(actor, current, earlier, sent) if earlier else None
        chosen_id = customer_for_choice(current, successor, mistaken)
        where = {
            "moved_to": None if chosen_id == current.customer_id else chosen_id,
            "replaces": mistaken.customer_id if mistaken and mistaken.customer_id != chosen_id else None,
        }
        return choice.model_copy(update=where)

    return str(
        record(actor, customer.customer_id, choice, sent.last_entry, complete=with_its_customer).run_id
    )


def customer_for_choice(asking: Customer, successor: Run, mistaken: Customer | None = None) -> str:
    """The customer of the ambiguous run, unless the chosen company has one already or this is another's."""
    claim = claim_of(successor.request, Registration.of(successor.chosen))
    if mistaken:
        # Its reference will follow, so the chosen company's customer must have none.
        unreferenced = successor.request.model_copy(update={"reference": None})
        place = place_of_company(successor.model_copy(update={"request": unreferenced}), claim)
    else:
        place, _ = place_for(successor, claim)
    is_new = place.customer.runs is None and place.customer.customer_id != asking.customer_id
    can_stay = Place.of(asking.customer_id).admits(successor, claim, is_named=True)
    return asking.customer_id if is_new and can_stay else place.customer.customer_id


def _choices(customer: Customer, run_id: str) -> list[Chosen]:
    acts = timeline.acts(customer.customer_id)
    return [act for act in acts if isinstance(act, Chosen) and act.run_id == run_id]


def _mistaken_customer(
    actor: Actor, asking: Customer, earlier: list[Chosen], sent: Choice
) -> Customer | None:
    """The one that the last choice led to, unless that company was a customer before it."""
    last = earlier[-1]
    if sent.reason is None:
        raise Conflict(f"reason: {last.candidate_id} was chosen already. To correct that, give a reason.")
    if run_list.is_open(last.next_run_id):
        raise Conflict(f"Run {last.next_run_id}, of the last choice, has not ended. Try again when it has.")
    chosen = timeline.load(last.moved_to) if last.moved_to else asking
    first_run_id = chosen.runs.first.run_id if chosen.runs else None
    if last.moved_to and first_run_id not in [choice.next_run_id for choice in earlier]:
        return None
    chosen.refuse_if_restricted("replaced by a namesake")
    if chosen.is_escalated:
        actor.require("approver")
    return chosen
