"""Turns the runs from before there were customers into timelines, as docs/upgrading.md describes.

It lists all that ever happened, and then replays it in order of time through the case rules. Each step can
run twice, nothing stored is changed, and no event is sent.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from kyb.customers.acts import current_policy
from kyb.domain.customer.case_rules import approval_warning
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import AnyEntry, Chosen, Cleared, Decided
from kyb.domain.run.policy import Policy
from kyb.domain.run.result import Registration, Result
from kyb.steps.history import run_entry
from kyb.steps.telemetry import count, report_failure
from kyb.storage import run_list, timeline, upgrade
from kyb.storage.belonging import customer_for, customer_id_of, moved_by_choice
from kyb.storage.documents import BOUND_RUN, CLEARANCE, DECISION, RESULT, RUN
from kyb.storage.folder import Folder
from kyb.storage.upgrade import Moment, Progress

PAGE = 25


def carry_on(for_s: float) -> Progress:
    """Works until it is done or the time is up, and says how far it came."""
    deadline = time.monotonic() + for_s
    progress = upgrade.progress()
    while progress.phase != "done" and time.monotonic() < deadline:
        turn_page = _list_page if progress.phase == "listing" else _replay_page
        progress = turn_page(progress).model_copy(update={"step": progress.step + 1})
        upgrade.save(progress)
    return progress


def _list_page(progress: Progress) -> Progress:
    runs = run_list.newest(PAGE, before=progress.cursor)
    if not runs:
        return progress.model_copy(update={"phase": "replaying", "cursor": ""})
    for run in runs:
        progress = _attempt(progress, run.run_id, partial(_list, run.run_id))
    return progress.model_copy(update={"cursor": run_list.position(runs[-1].created_at, runs[-1].run_id)})


def _replay_page(progress: Progress) -> Progress:
    moments = list(islice(upgrade.moments(progress.cursor), PAGE))
    if not moments:
        return progress.model_copy(update={"phase": "done"})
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
    if run.previous_run_id and run.chosen:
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
    for position, decision in enumerate(folder.all(DECISION)):
        # The last decision in the file is the one that stood, so it must be replayed last.
        after_it = max(decision.at, after_it + ended.resolution)
        yield Moment(at=after_it, run_id=run.run_id, kind="decision", key=position)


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
    if decided.decision != "approve":
        return decided
    return decided.model_copy(update={"warning": approval_warning(customer, decided.run_id)})


def _replay_run(folder: Folder, policy: Policy) -> None:
    run, result = folder.require(RUN), folder.require(RESULT)
    bound = folder.get(BOUND_RUN)
    if bound is None:
        customer = customer_for(run, Registration.of(result.company), is_ambiguous=bool(result.candidates))
        # The request stays as it was sent, since the run inherited nothing.
        bound = folder.put(BOUND_RUN, run.model_copy(update={"customer_id": customer.customer_id}))
    entry = run_entry(result, policy).model_copy(update={"needs_acceptance": False})
    timeline.append(
        str(bound.customer_id),
        lambda customer: None if run.run_id in customer.run_ids else entry,
        announce=False,
    )


def _replay_choice(folder: Folder) -> None:
    successor = folder.require(RUN)
    ambiguous = Folder(str(successor.previous_run_id)).require(RESULT)
    company = Registration.of(successor.chosen)
    candidate_ids = {Registration.of(candidate): candidate.id for candidate in ambiguous.candidates}

    def choice_for(customer: Customer) -> Chosen:
        return Chosen(
            at=successor.created_at,
            by=successor.requested_by or "unknown",
            key=successor.run_id,
            run_id=ambiguous.run_id,
            candidate_id=candidate_ids[company],
            company=company,
            next_run_id=successor.run_id,
            moved_to=moved_by_choice(customer, successor.request, company),
        )

    customer = _append_once(ambiguous, successor.run_id, choice_for)
    choice = next(it for it in customer.timeline if isinstance(it, Chosen) and it.key == successor.run_id)
    folder.put(
        BOUND_RUN, successor.model_copy(update={"customer_id": choice.moved_to or customer.customer_id})
    )


def _append_once(about: Result, key: str, make: Callable[[Customer], AnyEntry]) -> Customer:
    def next_entry(customer: Customer) -> AnyEntry | None:
        if about.run_id not in customer.run_ids:
            raise LookupError("The run that this act is about was left out.")
        return None if any(entry.key == key for entry in customer.timeline) else make(customer)

    return timeline.append(customer_id_of(about), next_entry, announce=False)
