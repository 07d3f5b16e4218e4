"""Entries from before an entry recorded its effects. Each is worked out once, as its own release read it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from kyb.domain.customer import cases
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.relationship import Closed
from kyb.domain.customer.acts.team import Declined
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.identity import is_same_company
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Snapshot, Step, step_to
from kyb.domain.run.result import Registration

ACCEPTED_NOTHING = "The approval is recorded, but the customer is not accepted."


def work_out_old(before: Snapshot, entry: Entry, run_entry: Callable[[str], RunEnded]) -> Step:
    customer = before.draft(entry)
    if isinstance(entry, RunEnded):
        entry = _as_it_was_read(entry, customer)
    if isinstance(entry, Decided):
        entry = entry.model_copy(update={"run": run_entry(entry.run_id)})
    if isinstance(entry, Declined):
        is_own = any((it.number, it.by) == (entry.proposal, entry.by) for it in customer.proposals)
        entry = entry.model_copy(update={"is_own": is_own})
    accepted_nothing = isinstance(entry, Decided) and (entry.warning or "").startswith(ACCEPTED_NOTHING)
    if isinstance(entry, Decided) and entry.decision == "reject":
        rejected = run_entry(entry.run_id).company
        if rejected and not is_same_company(rejected, customer.subject):
            customer.also_rejected = (*customer.also_rejected, rejected)
        customer.ended_on = customer.closed_at = None
    if isinstance(entry, Closed):
        customer.ended_on = None
    cases.settle(customer, entry, None if accepted_nothing else entry.apply(customer))
    return replace(step_to(before, entry, customer), is_quiet=True)


def other_companies(steps: Sequence[Step]) -> list[Registration]:
    """Each company that shared this timeline with the one before it, and that one."""
    mixed: list[Registration] = []
    for step in steps:
        before, run = step.before.customer, step.entry
        if step.after.customer.status == "erased":
            mixed = []
        if step.is_quiet and isinstance(run, RunEnded) and before.runs and _is_another(run, before):
            mixed += [before.subject, run.subject]
    return list({company.title: company for company in mixed}.values())


def _is_another(run: RunEnded, customer: Customer) -> bool:
    """A mistyped name alone, which brought nobody with it, did no harm."""
    brought_people = bool(run.request.people) and run.request.people != customer.people
    if run.status == "needs_input" and customer.is_established and not customer.reference:
        return brought_people
    if is_same_company(customer.subject, run.subject):
        return False
    if not customer.is_established:
        return not customer.reference and bool(customer.number and run.subject.number)
    return (
        bool(run.company or run.request.number or brought_people) or run.request.country != customer.country
    )


def _as_it_was_read(run: RunEnded, customer: Customer) -> RunEnded:
    """A run about another company took the customer over, and a real run took over an invented customer."""
    customer.needs_two.clear()
    customer.is_demo &= run.request.is_demo
    if customer.runs and run.started_at < customer.runs.latest.started_at:
        return run.model_copy(update={"is_overtaken": True})
    if customer.closed_at:
        customer.closed_at = min(customer.closed_at, run.started_at)
    if customer.company and run.company and not is_same_company(customer.company, run.company):
        if customer.rejection:
            customer.also_rejected = (*customer.also_rejected, customer.company)
        customer.status = "applicant" if customer.status == "active" else customer.status
        customer.people = customer.trading_names = customer.clearances = customer.dismissals = ()
        customer.accepted_owners, customer.verification, customer.link = {}, None, None
        customer.meet("renewed", run.ending)
    return run
