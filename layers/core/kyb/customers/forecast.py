"""A dry run of the acts that are open to a person on one customer."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from kyb.customers.acts import rehearse, signed
from kyb.customers.clear import clearance_of
from kyb.customers.decide import refuse_over_twins_hit
from kyb.customers.erase import admit_erasure
from kyb.customers.restrict import confirmation_of
from kyb.customers.runs import finished_run
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.erasure import Erased
from kyb.domain.customer.acts.findings import Dismissed, Reinstated
from kyb.domain.customer.acts.hits import Withdrawn
from kyb.domain.customer.acts.relationship import Closed, Reopened
from kyb.domain.customer.acts.restriction import Lifted
from kyb.domain.customer.acts.team import Proposed
from kyb.domain.customer.concerns import hits_by_party
from kyb.domain.customer.entry import Act
from kyb.domain.customer.forecast import Forecast, Forecasts
from kyb.domain.customer.review import Effects
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Snapshot, Step, work_out
from kyb.domain.errors import BadInput, Forbidden
from kyb.domain.run.same_party import by_listed_party
from kyb.domain.value import now
from kyb.storage import timeline

MAX_REHEARSED = 60
"""Of the acts on hits and findings. Each costs as much as the customer is large."""
_NO_REASON = ""


def forecasts(actor: Actor, customer_id: str) -> Forecasts:
    snapshot = timeline.snapshot(customer_id)
    customer = snapshot.customer

    def forecast(*acts: Act, admit: Callable[[Customer], object] = lambda _: None) -> Forecast:
        try:
            return _forecast_of(rehearse(actor, snapshot, acts, admit))
        except (BadInput, Forbidden) as refusal:
            return Forecast(refusal=str(refusal))

    plain = signed(actor) | {"reason": _NO_REASON}
    acts = {
        "close": forecast(Closed(**plain)),
        "reopen": forecast(Reopened(**plain)),
        "lift": forecast(Lifted(**plain)),
        "erase": forecast(Erased(**plain), admit=admit_erasure),
    }
    run = _run_to_decide(customer) if customer.runs else None
    if run is None:
        return Forecasts(last_entry=customer.last_entry, run_id=None, acts=acts)

    on_run = plain | {"run_id": run.run_id, "result_hash": "", "run": run}
    acts["approve"] = forecast(Decided(**on_run, decision="approve"), admit=refuse_over_twins_hit)
    acts["reject"] = forecast(Decided(**on_run, decision="reject"))
    acts["escalate"] = forecast(Decided(**on_run, decision="escalate"))
    acts["check"] = _of_a_check(snapshot, run)
    room = MAX_REHEARSED
    for name, together in _acts_on_evidence(actor, customer):
        if len(together) <= room:
            acts[name], room = forecast(*together), room - len(together)
    return Forecasts(last_entry=customer.last_entry, run_id=run.run_id, acts=acts)


def _run_to_decide(customer: Customer) -> RunEnded | None:
    """The latest, unless one that it overtook has raised something since. None until one has ended."""
    marks = customer.require_runs()
    last = timeline.entry(customer.customer_id, marks.last_entry)
    has_raised = any(concern.opened_in == last.number for concern in customer.unresolved)
    if isinstance(last, RunEnded) and (has_raised or last.number == marks.latest.entry):
        return last
    return timeline.entry_of_run(customer.customer_id, marks.latest.run_id)


def _acts_on_evidence(actor: Actor, customer: Customer) -> Iterator[tuple[str, Sequence[Act]]]:
    run_of = cache(finished_run)
    plain = signed(actor) | {"reason": _NO_REASON, "result_hash": ""}
    proposed = {proposal.hit_id for proposal in customer.proposals}
    for hits in hits_by_party(customer.unresolved, customer.is_decided):
        run = run_of(hits[0].run_id)
        clearances = [clearance_of(actor, run, hit.hit_id, _NO_REASON) for hit in hits]
        for is_proposed in (False, True):
            if alike := [each for each in clearances if (each.hit_id in proposed) == is_proposed]:
                yield " ".join(("clear", *(each.hit_id for each in alike))), alike
        if len(hits) > 1:
            yield from ((f"clear {each.hit_id}", [each]) for each in clearances)
        for group in by_listed_party(run.hit(hit.hit_id) for hit in hits if hit.topic != "pep"):
            matches = [confirmation_of(actor, run, hit.id, _NO_REASON) for hit in group]
            yield " ".join(("confirm", *(hit.id for hit in group))), matches
    for concern in customer.unresolved:
        if seen := concern.seen_finding:
            dismissed = Dismissed(**plain, run_id=concern.last_run_id, finding_id=seen.id, seen=seen)
            yield f"dismiss {seen.id}", [dismissed]
    for cleared in customer.clearances:
        withdrawn = Withdrawn.model_validate(dict(cleared) | plain | {"bases": [cleared.basis]})
        yield f"withdraw {cleared.hit_id}", [withdrawn]
    for dismissal in customer.dismissals:
        yield f"reinstate {dismissal.finding_id}", [Reinstated.model_validate(dict(dismissal) | plain)]


def _of_a_check(snapshot: Snapshot, run: RunEnded) -> Forecast:
    """Nobody knows what it will find, so this tells only which proposals it voids."""
    again = {"number": snapshot.customer.last_entry + 1, "cause": "request", "at": now(), "started_at": now()}
    step = work_out(snapshot, run.model_copy(update=again))
    voided = step.entry.effects.voided if step.entry.effects else ()
    return Forecast(effects=(Effects(status=snapshot.customer.status, voided=voided),))


def _forecast_of(steps: Sequence[Step]) -> Forecast:
    grounds = (step.entry.ground for step in steps if isinstance(step.entry, Proposed))
    effects = tuple(step.entry.effects for step in steps if step.entry.effects)
    return Forecast(needs_two=next(grounds, None), effects=effects)
