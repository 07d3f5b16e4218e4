"""The ten case rules, as docs/customers.md numbers them. Nothing here does I/O or reads a clock.

`apply` says what an entry does to a customer, and `history_reasons` what a customer's past adds to a run.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import reduce
from itertools import accumulate

from kyb.domain.customer import answer_rules, cases, erasure, monitoring_rules
from kyb.domain.customer.dismissal import Dismissal, dismissal_of
from kyb.domain.customer.review import Clearance, Decision
from kyb.domain.customer.run_record import OUTAGES, CaseReason, SeenHit
from kyb.domain.customer.sameness import is_another_company, is_same_company, owner_changes
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import (
    AnyEntry,
    Assigned,
    Chosen,
    Cleared,
    Closed,
    Decided,
    Declined,
    Dismissed,
    Erased,
    Held,
    Proposal,
    Rated,
    Reinstated,
    Released,
    RunEnded,
    Withdrawn,
)
from kyb.domain.customer.timeline_wording import sentence
from kyb.domain.errors import Conflict
from kyb.domain.run import rating
from kyb.domain.run.report import Reason
from kyb.domain.run.request import Request
from kyb.domain.run.result import Registration

NOT_KNOWN = OUTAGES | {
    "company_ambiguous",
    "company_is_branch",
    "company_not_found",
    "controller_unknown",
    "lei_not_found",
    "name_mismatch",
    "officers_incomplete",
    "ownership_declared_only",
    "ownership_gap",
    "registration_stale",
    "research_incomplete",
    "sanctions_list_unavailable",
    "status_unknown",
}
"""With every code that ends in `_not_covered`. Any other reason counts as found."""
# The same change can happen twice, so approving one says nothing about the next.
_HAPPENINGS = ("owners_changed", "reference_reused", "periodic_review_due")
# A page drops in and out of a search's results, so its absence from one run ends nothing.
_FROM_RESEARCH = (
    "adverse_finding",
    "guard_rejection",
    "low_confidence_finding",
    "page_not_read",
    "research_incomplete",
    "ungrounded_finding",
)


def fold(customer_id: str, entries: Iterable[AnyEntry]) -> Customer:
    return reduce(apply, entries, Customer(customer_id=customer_id))


def apply(customer: Customer, entry: AnyEntry) -> Customer:  # noqa: C901 - one flat case for each kind
    before = customer = customer.but(timeline=(*customer.timeline, entry), last_entry=entry.number)
    match entry:
        case RunEnded():
            customer = _after_run(customer, entry)
        case Decided():
            customer = _after_decision(customer, entry)
        case Cleared():
            customer = _after_clearance(customer, entry)
        case Withdrawn():
            customer = _after_withdrawal(customer, entry)
        case Dismissed():
            customer = _after_dismissal(customer, entry)
        case Reinstated():
            customer = _after_reinstatement(customer, entry)
        case Chosen() if entry.moved_to:
            others = [
                reason for reason in customer.unresolved if reason.run_id != entry.run_id or is_found(reason)
            ]
            customer = _settled(customer.but(unresolved=tuple(others)), entry.at)
        case Closed():
            customer = _ended(customer, entry.at).but(status="closed")
        case Erased():
            return erasure.erased(customer, entry)
        case Held():
            customer = customer.but(on_hold=not entry.released)
        case Assigned():
            customer = cases.changed(customer, assignee=entry.assignee, assignee_name=entry.assignee_name)
        case Proposal():
            customer = customer.but(proposals=(*customer.proposals, entry))
        case Declined():
            others_waiting = (each for each in customer.proposals if each.number != entry.proposal)
            customer = customer.but(proposals=tuple(others_waiting))
        case Rated():
            customer = monitoring_rules.rated(customer, entry)
        case Released():
            customer = monitoring_rules.released(customer, entry)
    customer = answer_rules.after_entry(before, customer, entry)
    return cases.refreshed(monitoring_rules.with_hold(customer, entry.at))


# ---- What the past adds to a run


def as_known_for(customer: Customer, company: Registration | None) -> Customer:
    """Rule 8: nothing that was granted to one company passes to another under the same reference."""
    if not is_another_company(customer.company, company):
        return customer
    return customer.but(
        status="applicant" if customer.status == "active" else customer.status,
        people=(),
        trading_names=(),
        parties=(),
        clearances=(),
        dismissals=(),
        accepted=frozenset(),
        accepted_owners={},
        verification=None,
    )


def as_last_known(customer: Customer, request: Request, company: Registration | None) -> Customer | None:
    """Rule 5: a rejection stays with its company, even when the reference has passed to another."""
    if is_same_company(customer, request, company):
        return customer
    states = accumulate(customer.timeline, apply, initial=Customer(customer_id=customer.customer_id))
    as_this_company = [
        state for state in states if state.company and is_same_company(state, request, company)
    ]
    return as_this_company[-1] if as_this_company else None


def inherited(request: Request, customer: Customer) -> Request:
    """Rule 4."""
    owned = {request.name.casefold()} | {it.name.casefold() for it in customer.people if it.kind == "company"}
    # `owns` may name the company as an earlier request spelt it.
    people = tuple(
        party.model_copy(update={"owns": None})
        if party.owns and party.owns.casefold() not in owned
        else party
        for party in customer.people
    )
    names = request.trading_names or customer.trading_names
    return request.model_copy(update={"people": request.people or people, "trading_names": names})


def history_reasons(customer: Customer, run: RunEnded, namesakes: Iterable[Customer]) -> Iterator[Reason]:
    """Rule 1: they are added, and take nothing away. `namesakes` are the same company under other ids."""
    for rejected in (customer, *namesakes):
        if rejection := rejected.rejection:
            under = (
                "" if rejected is customer else f" as customer {rejected.reference or rejected.customer_id}"
            )
            name = (rejected.runs[rejection.run_id].company or rejected).name
            message = f"{name} was rejected{under} on {rejection.at:%Y-%m-%d at %H:%M:%S} UTC"
            yield Reason(code="previously_rejected", message=f"{message}, in run {rejection.run_id}.")
    if customer.company and run.company and is_another_company(customer.company, run.company):
        message = f"This customer was {customer.company.title}, and is now {run.company.title}."
        yield Reason(code="reference_reused", message=message)
    elif changes := owner_changes(customer.accepted_owners, run.owners):
        yield Reason(code="owners_changed", message=f"Since the owners were last accepted: {changes}.")
    if run.cause == "periodic_review" and rating.after_run(customer.rating, run.rating).level == "high":
        yield Reason(
            code="periodic_review_due", message="A customer with a high rating is due for its review."
        )
    if run.verification and run.verification != customer.verification:
        message = "The verification that this run rested on was withdrawn or replaced while it ran."
        yield Reason(code="ownership_declared_only", message=message)
    if customer.rejection is None:
        seen = {reason.key for reason in run.reasons}
        open_hits = {hit.hit_id for reason in run.reasons for hit in reason.hits}
        for reason in _outlasting(customer, run):
            raised_again = reason.hits and all(hit.hit_id in open_hits for hit in reason.hits)
            if is_found(reason) and reason.key not in seen and not raised_again:
                message = f"Nobody has decided on what run {reason.run_id} found: {reason.message}"
                yield Reason(code="earlier_finding_open", message=message, source_url=reason.source_url)


def decisions_bearing_on(customer: Customer, run_id: str) -> tuple[Decision, ...]:
    """Those that had been made about this customer when the run ended."""
    run = customer.runs.get(run_id)
    before_it = customer.timeline[: run.number] if run else ()
    return tuple(Decision.model_validate(dict(entry)) for entry in before_it if isinstance(entry, Decided))


def is_found(reason: Reason) -> bool:
    return reason.code not in NOT_KNOWN and not reason.code.endswith("_not_covered")


# ---- What a run does to its customer


def _after_run(customer: Customer, run: RunEnded) -> Customer:
    """A run that a later one has overtaken adds what it found, and resolves nothing."""
    if customer.status == "erased":
        customer = customer.but(status="applicant")
    is_latest = customer.latest_started_at is None or run.started_at >= customer.latest_started_at
    before = customer
    raised = [reason for reason in run.reasons if reason.code != "earlier_finding_open"]
    if is_latest:
        still_accepted = customer.accepted - _ended_by(customer, run)
        customer = customer.but(unresolved=_outlasting(customer, run), accepted=still_accepted)
        customer = _described_by(_renewed(as_known_for(customer, run.company), run), run)
    else:
        raised = [reason for reason in raised if is_found(reason)]
        customer = customer.but(parties=tuple(dict.fromkeys((*customer.parties, *run.parties))))
    new = [it for it in raised if it.key not in customer.accepted and not has_fallen(it, customer)]
    customer = cases.with_reasons(_declared_by(customer, run), new).but(
        run_ids=(*customer.run_ids, run.run_id),
        is_demo=run.request.is_demo and (customer.is_demo or not customer.run_ids),
        company=customer.company or run.company,
        rating=rating.after_run(customer.rating, run.rating),
        reviewed_on=monitoring_rules.reviewed_on(customer, run),
    )
    if monitoring_rules.leaves_case_alone(before, customer, run):
        return customer
    customer = customer.but(proposals=())
    awaits_acceptance = run.needs_acceptance and customer.status == "applicant"
    if customer.unresolved or customer.open_case or awaits_acceptance:
        customer = cases.joined(customer, run.run_id, run.cause, run.at)
    if not awaits_acceptance:
        customer = _settled(customer, run.at)
    if is_latest and customer.open_case is None and customer.is_current:
        customer = customer.but(status="active", accepted_owners=customer.accepted_owners | run.owners)
    return customer


def _outlasting(customer: Customer, run: RunEnded) -> tuple[CaseReason, ...]:
    """Rule 3: the unresolved reasons that are left after this run."""
    seen_now = {hit.hit_id: hit for hit in run.hits}
    left = []
    for reason in customer.unresolved:
        hits = tuple(seen_now.get(it.hit_id, it) for it in reason.hits if it.hit_id not in run.delisted)
        current = reason.model_copy(update={"hits": hits})
        all_delisted = reason.hits and not hits
        not_asked_again = reason.code == "research_incomplete" and not run.researched
        if (is_found(reason) or not_asked_again) and not all_delisted and not has_fallen(current, customer):
            left.append(current)
    return tuple(left)


def _ended_by(customer: Customer, run: RunEnded) -> set[str]:
    """Rule 6: accepted reasons that this run shows to be over, by key. If one comes back, it is new."""
    if not customer.accepted:
        return set()
    standing = {reason.key for reason in run.reasons}
    earlier = (reason for each in customer.runs.values() for reason in each.reasons)
    gone = [reason for reason in earlier if reason.key not in standing]
    has_new_gap = any(not is_found(reason) and reason.key not in customer.accepted for reason in run.reasons)
    if run.had_outage or has_new_gap:
        return {reason.key for reason in gone if reason.code in OUTAGES}
    return {reason.key for reason in gone if reason.code not in _FROM_RESEARCH}


def _renewed(customer: Customer, run: RunEnded) -> Customer:
    """Rule 6: an approval lasts until the periodic review. A closed customer who asks again applies anew."""
    if run.cause == "periodic_review":
        return customer.but(accepted=frozenset())
    if customer.status == "closed" and run.cause == "request":
        if customer.rejection:
            return customer.but(status="rejected")
        return customer.but(status="applicant", ended_on=None, accepted=frozenset())
    return customer


def _described_by(customer: Customer, run: RunEnded) -> Customer:
    company = run.company or customer.company
    subject = company or run.request
    return customer.but(
        reference=run.request.reference or customer.reference,
        name=subject.name,
        country=subject.country,
        number=subject.number,
        company=company,
        parties=monitoring_rules.watched_parties(customer, run),
        latest_run_id=run.run_id,
        latest_started_at=run.started_at,
        created_at=customer.created_at or run.started_at,
    )


def _declared_by(customer: Customer, run: RunEnded) -> Customer:
    """Rule 4: of the requests that gave people or trading names, the newest stands."""
    for field in ("people", "trading_names"):
        given = getattr(run.request, field)
        if given and run.started_at >= customer.declared_at.get(field, run.started_at):
            customer = customer.but(
                **{field: given}, declared_at=customer.declared_at | {field: run.started_at}
            )
    registered = (run.company.name, *run.company.other_names) if run.company else ()
    names = dict.fromkeys((*customer.other_names, *registered, run.request.name, *run.request.trading_names))
    return customer.but(other_names=tuple(name for name in names if name != customer.name))


def _settled(customer: Customer, at: datetime) -> Customer:
    """Rule 3: a case with nothing left closes, unless it was escalated."""
    if customer.unresolved or customer.is_escalated:
        return customer
    return cases.closed(customer, at)


# ---- What a person's act does


def repeat_of(customer: Customer, key: str, last_entry: int | None) -> AnyEntry | None:
    """Rule 9: the entry that this very act has made already. Raises `Conflict` if its author is behind."""
    candidates = customer.timeline[-1:] if last_entry is None else customer.timeline[last_entry:]
    if earlier := next((entry for entry in candidates if entry.key == key), None):
        return earlier
    if last_entry not in (None, customer.last_entry):
        newest = customer.timeline[-1]
        raise Conflict(
            f"last_entry: this customer has changed since you looked. Its newest entry is {newest.number}, "
            f"by {newest.by_name or newest.by}: {sentence(newest)} Read it, and try again."
        )
    return None


def approval_obstacle(customer: Customer, run_id: str) -> str | None:
    """Rule 6: why an approval of this run would accept nothing."""
    run = customer.runs[run_id]
    if customer.status == "closed":
        return "The relationship has ended, and nobody has watched it since; check the company again."
    if run.status == "failed":
        return "The run failed; check the company again."
    if run.company is None:
        advice = "choose a candidate" if run.status == "needs_input" else "correct the request"
        return f"The run identified no company; {advice}, or reject it."
    if is_another_company(customer.company, run.company):
        return f"The run is about another company than this customer's latest, {customer.latest_run_id}."
    hits = {hit.hit_id: hit for reason in customer.unresolved for hit in reason.hits}
    if left := [hit for hit in hits.values() if hit.topic == "sanction" and not is_cleared(hit, customer)]:
        listed = ", ".join(f"{hit.hit_id} in run {hit.run_id}" for hit in left[:5])
        return f"An approval does not accept a sanctions hit. If it is false, clear it first: {listed}."
    return None


def approval_warning(customer: Customer, run_id: str) -> str | None:
    """Why the case would stay open."""
    if obstacle := approval_obstacle(customer, run_id):
        return f"The approval is recorded, but the customer is not accepted. {obstacle}"
    if left := _unseen_by(customer, customer.runs[run_id]):
        codes = ", ".join(dict.fromkeys(reason.code for reason in left))
        return f"The case stays open: later runs also gave {codes}. See {customer.latest_run_id}."
    return None


def is_cleared(hit: SeenHit, customer: Customer) -> bool:
    return any(clearance.basis in hit.bases for clearance in customer.clearances)


def has_fallen(reason: CaseReason, customer: Customer) -> bool:
    if dismissal_of(reason.seen_finding, customer.dismissals):
        return True
    return bool(reason.hits) and all(is_cleared(hit, customer) for hit in reason.hits)


def _unseen_by(customer: Customer, run: RunEnded) -> tuple[CaseReason, ...]:
    """A run shows its own reasons, and whatever the runs before it left open."""
    shown = {reason.key for reason in run.reasons}
    up_to_it = customer.run_ids[: customer.run_ids.index(run.run_id) + 1]
    return tuple(
        reason
        for reason in customer.unresolved
        if reason.key not in shown and reason.run_id not in up_to_it and not has_fallen(reason, customer)
    )


def _after_decision(customer: Customer, decision: Decided) -> Customer:
    run = customer.runs[decision.run_id]
    if decision.decision == "reject":
        # Rule 5. The reasons stay unresolved, for whoever overturns it.
        rejection = Decision.model_validate(dict(decision))
        return _ended(customer, decision.at).but(status="rejected", rejection=rejection, accepted=frozenset())
    if decision.decision == "escalate":
        return cases.changed(cases.joined(customer, run.run_id, run.cause, decision.at), state="escalated")
    if approval_obstacle(customer, run.run_id):
        return customer
    return _approved(customer, run, decision.at)


def _approved(customer: Customer, run: RunEnded, at: datetime) -> Customer:
    """Rule 6."""
    left = _unseen_by(customer, run)
    saw = [reason for reason in customer.unresolved if reason not in left]
    lasting = {it.key for it in saw if it.code not in _HAPPENINGS and not has_fallen(it, customer)}
    customer = customer.but(
        unresolved=left,
        accepted=customer.accepted | lasting,
        accepted_owners=customer.accepted_owners | run.owners,
        proposals=tuple(each for each in customer.proposals if each.act != "approve"),
    )
    if left:
        return cases.joined(customer, run.run_id, run.cause, at)
    return cases.closed(customer, at).but(status="active", rejection=None, ended_on=None)


def _ended(customer: Customer, at: datetime) -> Customer:
    return cases.closed(customer, at).but(ended_on=at.date(), proposals=())


def _after_clearance(customer: Customer, cleared: Cleared) -> Customer:
    return customer.but(
        clearances=(*_without(customer.clearances, cleared.basis), Clearance.model_validate(dict(cleared))),
        proposals=tuple(each for each in customer.proposals if each.hit_id != cleared.hit_id),
    )


def _after_withdrawal(customer: Customer, withdrawal: Withdrawn) -> Customer:
    customer = customer.but(clearances=_without(customer.clearances, withdrawal.basis), proposals=())
    return _reopened(
        customer, lambda reason: any(withdrawal.basis in hit.bases for hit in reason.hits), withdrawal.at
    )


def _after_dismissal(customer: Customer, dismissed: Dismissed) -> Customer:
    return customer.but(
        dismissals=(*customer.dismissals, Dismissal.model_validate(dict(dismissed))),
        proposals=tuple(each for each in customer.proposals if each.finding_id != dismissed.finding_id),
    )


def _after_reinstatement(customer: Customer, reinstated: Reinstated) -> Customer:
    undone = [dismissal for dismissal in customer.dismissals if dismissal.covers(reinstated.seen)]
    standing = tuple(dismissal for dismissal in customer.dismissals if dismissal not in undone)
    customer = customer.but(dismissals=standing, proposals=())
    return _reopened(customer, lambda reason: bool(dismissal_of(reason.seen_finding, undone)), reinstated.at)


def _reopened(customer: Customer, is_back: Callable[[CaseReason], bool], at: datetime) -> Customer:
    """The reasons that an undone act had taken away come back at once, from the last run that gave any."""
    for run in reversed(customer.runs.values()):
        if back := [reason for reason in run.reasons if is_back(reason)]:
            customer = customer.but(accepted=customer.accepted - {reason.key for reason in back})
            return cases.joined(cases.with_reasons(customer, back), run.run_id, run.cause, at)
    return customer


def _without(clearances: Sequence[Clearance], basis: str) -> tuple[Clearance, ...]:
    return tuple(clearance for clearance in clearances if clearance.basis != basis)
