"""Writes the customers table again from the timelines. The upgrade does it once, and a person can."""

from kyb.domain.customer.acts.monitoring import Flagged
from kyb.domain.customer.migration import other_companies
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Reason
from kyb.domain.value import Value
from kyb.steps.flag import flag
from kyb.steps.metrics import count
from kyb.steps.telemetry import report_failure
from kyb.storage import run_list, timeline
from kyb.storage.documents import BOUND_RUN
from kyb.storage.folder import Folder, position

RUNS_PER_PAGE = 25


class Rebuilt(Value):
    customers: int
    unreadable: tuple[str, ...] = ()
    """The customers whose timelines are damaged."""
    next_cursor: str | None = None


def rebuild_page(cursor: str | None) -> Rebuilt:
    """The customers are found by their runs, since the table itself may be what was lost."""
    runs = run_list.newest(RUNS_PER_PAGE, before=cursor)
    rebuilt, unreadable = set(), []
    for run in runs:
        bound = Folder(run.run_id).get(BOUND_RUN)
        if bound is None or bound.customer_id is None or bound.customer_id in rebuilt:
            continue
        try:
            if _is_first_run(bound.customer_id, run.run_id):
                rebuild_customer(bound.customer_id)
                rebuilt.add(bound.customer_id)
        except (ValueError, LookupError) as error:
            # One damaged timeline must not keep the rest from being written.
            report_failure(error, bound.customer_id)
            count(RunsFailed=1)
            unreadable.append(bound.customer_id)
    following = position(runs[-1].created_at, runs[-1].run_id) if runs else None
    return Rebuilt(customers=len(rebuilt), unreadable=tuple(unreadable), next_cursor=following)


def rebuild_customer(customer_id: str) -> None:
    steps = timeline.rebuild(customer_id)
    flagged = [step.entry.concern.code for step in steps if isinstance(step.entry, Flagged)]
    if Code.companies_mixed not in flagged and (mixed := other_companies(steps)):
        titles = "; ".join(company.title for company in mixed)
        message = f"This customer's history mixes more than one company: {titles}."
        reason = Reason(code=Code.companies_mixed, about=SUBJECT, message=message)
        timeline.append(customer_id, lambda customer: flag(customer, reason))


def _is_first_run(customer_id: str, run_id: str) -> bool:
    """So that a customer is written once. After an erasure, any of its runs will do."""
    first = next(timeline.entries(customer_id, page=1), None)
    return first is not None and (not isinstance(first, RunEnded) or first.run_id == run_id)
