"""Turns the runs from before there were customers into timelines, as docs/upgrading.md describes.

It lists all that ever happened, and then replays it in order of time through the case rules. Each step can
run twice, nothing stored is changed, and no event is sent.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from kyb.customers.choose import customer_for_choice
from kyb.domain.customer.acts.choice import Chosen
from kyb.domain.customer.acts.decisions import Decided, approval_obstacle
from kyb.domain.customer.acts.hits import Cleared
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.migration import ACCEPTED_NOTHING, work_out_old
from kyb.domain.customer.state import Customer
from kyb.domain.run.policy import Policy
from kyb.domain.run.reasons import Trait
from kyb.domain.run.result import Registration, Result
from kyb.steps.history import run_entry
from kyb.steps.metrics import count
from kyb.steps.telemetry import report_failure
from kyb.storage import run_list, timeline, upgrade
from kyb.storage.belonging import claim_of, customer_id_of, holder_of, place_for
from kyb.storage.documents import BOUND_RUN, RESULT, RUN
from kyb.storage.folder import Folder, position
from kyb.storage.policies import current_policy
from kyb.storage.review_documents import CLEARANCE, DECISION
from kyb.storage.upgrade import Moment, Progress

PAGE = 25


def list_page(progress: Progress) -> Progress:
    runs = run_list.newest(PAGE, before=progress.cursor)
    if not runs:
        return progress.model_copy(update={"phase": "replaying", "cursor": ""})
    for run in runs:
        progress = _attempt(progress, run.run_id, partial(_list, run.run_id))
    return progress.model_copy(update={"cursor": position(runs[-1].created_at, runs[-1].run_id)})


def replay_page(progress: Progress) -> Progress:
    moments = list(islice(upgrade.moments(progress.cursor), PAGE))
    if not moments:
        return progress.model_copy(update={"phase": "cache", "cursor": ""})
    policy = current_policy()
    for moment in moments:
        progress = _attempt(progress, moment.run_id, partial(_replay, moment, policy))
    return progress.model_copy(update={"cursor": moments[-1].place})


def _attempt(progress: Progress, run_id: str, work: Callable[[], None]) -> Progress:
    """One damaged run must not keep the whole stack from working. Any other fault is tried again."""
    try:
        work()
    except (ValueError, LookupError) as error:
        report_failure(error, run_id)
        count(RunsFailed=1)
        return progress.model_copy(update={"unreadable": tuple(sorted({*progress.unreadable, run_id}))})
    return progress


def _list(run_id: str) -> None:
    for moment in _moments(Folder(run_id)):
        upgrade.add(moment)


def _moments(folder: Folder) -> Iterator[Moment]:
    run, result = folder.require(RUN), folder.get(RESULT)
    if result and result.customer_id:
        return
    if run.previous_run_id and run.chosen and run.customer_id is None:
        yield Moment(at=run.created_at, run_id=run.run_id, kind="choice")
    if result is None:
        return
    ended = result.finished_at or result.created_at
    yield Moment(at=ended, run_id=run.run_id, kind="run")
    # Clocks differ, and an act must not come before its run.
    after_it = ended + ended.resolution
    for clearance in folder.all(CLEARANCE):
        # The file also holds copies of the earlier clearances that the run enjoyed.
        if clearance.run_id == run.run_id:
            at = max(clearance.at, after_it)
            yield Moment(at=at, run_id=run.run_id, kind="clearance", key=clearance.basis)
    for number, decision in enumerate(folder.all(DECISION)):
        # The last decision in the file is the one that stood, so it must be replayed last.
        after_it = max(decision.at, after_it + ended.resolution)
        yield Moment(at=after_it, run_id=run.run_id, kind="decision", key=number)


def _replay(moment: Moment, policy: Policy) -> None:
    folder = Folder(moment.run_id)
    if moment.kind == "choice":
        _replay_choice(folder)
    elif moment.kind == "run":
        _replay_run(folder, policy)
    elif moment.kind == "clearance":
        cleared = Cleared(**dict(folder.require(CLEARANCE, moment.key)), key=moment.place)
        _append_once(folder.require(RESULT), moment.place, lambda _: cleared)
    else:
        decided = Decided(**dict(folder.require(DECISION, moment.key)), key=moment.place)
        _append_once(folder.require(RESULT), moment.place, partial(_with_warning, decided))


def _with_warning(decided: Decided, customer: Customer) -> Decided:
    """The first release took any approval. The timeline must say why one of them leaves its case open."""
    run = timeline.published_run(customer.customer_id, decided.run_id)
    if decided.decision == "approve" and (obstacle := approval_obstacle(customer, customer.unresolved, run)):
        return decided.model_copy(update={"warning": f"{ACCEPTED_NOTHING} {obstacle}"})
    return decided


def _replay_run(folder: Folder, policy: Policy) -> None:
    run, result = folder.require(RUN), _with_hits_named(folder.require(RESULT))
    bound = folder.get(BOUND_RUN)
    if bound is None:
        claim = claim_of(run.request, Registration.of(result.company), is_ambiguous=bool(result.candidates))
        place, holder = place_for(run, claim)
        # The request stays as it was sent, since the run inherited nothing.
        joined = {"customer_id": place.customer.customer_id, "reference_holder": holder}
        bound = folder.put(BOUND_RUN, run.model_copy(update=joined))

    def next_entry(customer: Customer) -> Entry | None:
        if timeline.entry_of_run(customer.customer_id, run.run_id):
            return None
        return run_entry(Folder(run.run_id), result, customer, policy).model_copy(
            update={"needs_acceptance": False}
        )

    _append(str(bound.customer_id), next_entry)


def _with_hits_named(result: Result) -> Result:
    """A reason of that release names its hit only in words."""
    reasons = []
    for reason in result.assessment.reasons:
        hits = result.screening.hits if reason.kind.has(Trait.HIT) else ()
        named = [it.id for it in hits if it.party_name in reason.message and it.entry_id in reason.message]
        reasons.append(reason.model_copy(update={"about": named[0]}) if len(named) == 1 else reason)
    assessment = result.assessment.model_copy(update={"reasons": tuple(reasons)})
    return result.model_copy(update={"assessment": assessment})


def _replay_choice(folder: Folder) -> None:
    successor = folder.require(RUN)
    ambiguous = Folder(str(successor.previous_run_id)).require(RESULT)
    company = Registration.of(successor.chosen)
    candidate_ids = {Registration.of(candidate): candidate.id for candidate in ambiguous.candidates}

    def choice_for(customer: Customer) -> Chosen:
        chosen_id = customer_for_choice(customer, successor)
        reference = successor.request.reference
        holder = holder_of(reference, successor.request.world) if reference else chosen_id
        joined = {"customer_id": chosen_id, "reference_holder": None if holder == chosen_id else holder}
        folder.put(BOUND_RUN, successor.model_copy(update=joined))
        return Chosen(
            at=successor.created_at,
            by=successor.requested_by or "unknown",
            key=successor.run_id,
            run_id=ambiguous.run_id,
            candidate_id=candidate_ids[company],
            company=company,
            next_run_id=successor.run_id,
            moved_to=None if chosen_id == customer.customer_id else chosen_id,
        )

    _append_once(ambiguous, successor.run_id, choice_for)


def _append_once(about: Result, key: str, make: Callable[[Customer], Entry]) -> None:
    def next_entry(customer: Customer) -> Entry | None:
        if timeline.entry_of_run(customer.customer_id, about.run_id) is None:
            raise LookupError("The run that this act is about was left out.")
        is_made = any(act.key == key for act in timeline.acts(customer.customer_id))
        return None if is_made else make(customer)

    _append(customer_id_of(about), next_entry)


def _append(customer_id: str, next_entry: Callable[[Customer], Entry | None]) -> None:
    run_entry_of = partial(timeline.published_run, customer_id)
    timeline.append(customer_id, next_entry, lambda before, entry: work_out_old(before, entry, run_entry_of))
