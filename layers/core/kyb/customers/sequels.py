"""What follows from an entry beyond its own timeline. Each can run twice, and the sweep finishes any."""

from kyb.customers.own_lists import versions_in_use
from kyb.customers.rerun import rerun
from kyb.customers.spread import spread_lifting, spread_rejection, spread_restriction
from kyb.customers.start import import_waits, launch, launch_import, successor_of
from kyb.customers.world import own_world
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.asking import Attached
from kyb.domain.customer.acts.choice import Chosen
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.hits import Undoing
from kyb.domain.customer.acts.importing import Imported
from kyb.domain.customer.acts.relationship import Closed, ReferenceMoved
from kyb.domain.customer.acts.restriction import Confirmed, Lifted
from kyb.domain.customer.entry import Act, Entry
from kyb.domain.customer.history import declared_by
from kyb.domain.customer.state import Customer
from kyb.domain.value import now
from kyb.steps.links import hear_of_the_barred
from kyb.steps.twins import tell_the_twins
from kyb.storage import run_list, timeline
from kyb.storage.documents import RUN
from kyb.storage.folder import Folder


def follow(customer: Customer, entry: Entry) -> str | None:
    """Gives the id of the run that it starts, if it starts one."""
    author = Actor(id=entry.by, name=entry.by_name or entry.by, roles=("analyst",))
    run_id = None
    match entry:
        case Imported():
            run_id = launch_import(customer, entry)
            spread_rejection(customer)
            spread_restriction(customer)
        case Chosen():
            run_id = _continue_with_choice(author, customer, entry)
        case Decided(overturns=True):
            hear_of_the_barred(customer)
            run_id = _catch_up_with_lists(author, customer, entry)
        case Decided():
            spread_rejection(customer)
        case Confirmed():
            spread_restriction(customer)
        case Lifted():
            spread_lifting(customer, entry)
        case Undoing():
            tell_the_twins(customer)
        case ReferenceMoved():
            _hand_over(entry)
        case Attached() if not import_waits(customer):
            run_id = rerun(author, customer, "document", f"document {entry.number}")
        case Act(starts_run=cause) if cause:
            run_id = rerun(author, customer, cause, f"{cause} {entry.number}")
    timeline.finish(customer.customer_id, entry.number)
    return run_id


def _catch_up_with_lists(author: Actor, customer: Customer, overturn: Decided) -> str | None:
    """Nobody watched the customer while it was rejected."""
    if not customer.is_watched or own_world() != customer.world:
        return None
    screened = customer.require_runs().lists
    if all(used.version in (None, screened.get(used.list)) for used in versions_in_use()):
        return None
    return rerun(author, customer, "list_change", f"overturn {overturn.number}")


def _continue_with_choice(author: Actor, customer: Customer, choice: Chosen) -> str:
    chosen_id = choice.moved_to or customer.customer_id
    successor = successor_of(author, choice.run_id, choice.candidate_id)
    request = successor.request
    if choice.replaces:
        _stand_down(choice.replaces, chosen_id, choice)
        # The applicant said these things, whichever entry in the register is its own.
        request = request.model_copy(update=declared_by(timeline.load(choice.replaces), request))
    placed = {"run_id": choice.next_run_id, "customer_id": chosen_id, "corrects": choice.replaces}
    launch(Folder(choice.next_run_id).get(RUN) or successor.model_copy(update=placed | {"request": request}))
    run_list.note(choice.run_id, "next_run_id", choice.next_run_id)
    return choice.next_run_id


def _stand_down(mistaken_id: str, chosen_id: str, choice: Chosen) -> None:
    """The customer of a mistaken choice gives its reference up, and is closed."""
    signature = {"at": now(), "by": choice.by, "by_name": choice.by_name, "reason": choice.reason}
    if reference := timeline.load(mistaken_id).reference:
        move = {"reference": reference, "from_customer_id": mistaken_id, "to_customer_id": chosen_id}
        moved = ReferenceMoved.model_validate(signature | move)
        giver = timeline.append(mistaken_id, lambda it: moved if it.reference else None)
        follow(giver, moved.model_copy(update={"number": giver.last_entry}))
    closed = Closed.model_validate(signature)
    timeline.append(mistaken_id, lambda it: closed if it.is_current else None)


def _hand_over(moved: ReferenceMoved) -> None:
    """A customer that has no run yet takes the reference from its first."""
    taken = moved.model_copy(update={"at": now(), "is_taken": True})
    timeline.append(moved.to_customer_id, lambda it: taken if it.runs and not it.reference else None)
