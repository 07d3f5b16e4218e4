"""Finds what an earlier batch has already done.

The stack's own runs are the only record. A batch marks each run through its idempotency key, so a row is
recognised by what it asks, wherever it now stands and in whichever file. Whether that run's verdict still
holds is read from the timeline of the customer that the stack gave it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import takewhile

from kyb.api.client import Client
from kyb.batch.sheet import fingerprint
from kyb.batch.verdict import Verdict, customer_after
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.findings import Dismissed, Reinstated
from kyb.domain.customer.acts.hits import Cleared, Withdrawn
from kyb.domain.customer.acts.monitoring import Flagged
from kyb.domain.customer.acts.relationship import Closed
from kyb.domain.customer.acts.restriction import Confirmed, Lifted, Restricted
from kyb.domain.customer.any_entry import AnyEntry
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.run.request import Request
from kyb.domain.run.result import Result, RunSummary
from kyb.domain.value import digest, now


@dataclass(frozen=True)
class Resumption:
    reused: dict[str, Verdict]
    """By the request's fingerprint."""
    to_run: dict[str, Request]
    """The same, each with its idempotency key."""


def make_plan(client: Client, requests: Sequence[Request], conditions: str, max_age: timedelta) -> Resumption:
    """A verdict is reused only if it was reached under equal `conditions`. Nothing is started."""
    started = now()
    # At least a day, so that every key made today is seen and none is made twice.
    since = started - max(max_age, timedelta(days=1))
    # A summary does not show the key, so what it does show narrows down the runs to open.
    recent = defaultdict(list)
    for summary in takewhile(lambda summary: summary.created_at >= since, client.runs()):
        recent[summary.name.casefold(), summary.reference].append(summary)
    plan = Resumption({}, {})
    for request in requests:
        row = fingerprint(request)
        mark = _mark(request, conditions)
        last, result = next(
            _marked(client, recent[request.name.casefold(), request.reference], mark), (None, None)
        )
        if last and result and last.created_at > started - max_age:
            if not result.finished_at:
                # Sending it again takes it up where it stopped. The result also holds inherited people.
                as_sent = result.request.model_dump(include={"name", "idempotency_key"})
                plan.to_run[row] = request.model_copy(update=as_sent)
                continue
            result = client.result(last.next_run_id) if last.next_run_id else result
            if verdict := _standing_verdict(client, request, result):
                plan.reused[row] = verdict
                continue
        plan.to_run[row] = _keyed(request, mark, started.date(), last.run_id if last else None)
    return plan


def start_or_reuse(client: Client, request: Request, conditions: str, began: datetime) -> str:
    """One row's run, for a caller with no time to plan. It finds the same day's runs by their keys alone."""
    run_id = None
    while True:
        keyed = _keyed(request, _mark(request, conditions), began.date(), run_id)
        run_id = client.start(keyed.model_dump(mode="json"))
        result = client.result(run_id)
        if result.created_at >= began or not result.finished_at:
            return run_id
        if _standing_verdict(client, request, result):
            return run_id


def _mark(request: Request, conditions: str) -> str:
    return f"batch-{digest(fingerprint(request), conditions)[:32]}-"


def _keyed(request: Request, mark: str, day: date, last_run_id: str | None) -> Request:
    return request.model_copy(update={"idempotency_key": mark + digest(day, last_run_id, request.name)[:12]})


def _marked(client: Client, runs: list[RunSummary], mark: str) -> Iterator[tuple[RunSummary, Result]]:
    for summary in runs:
        result = client.result(summary.run_id)
        if (result.request.idempotency_key or "").startswith(mark):
            yield summary, result


def _standing_verdict(client: Client, request: Request, result: Result) -> Verdict | None:
    customer = customer_after(client, result)
    if customer is None or _is_outdated(customer.runs[result.run_id], request, customer):
        return None
    verdict = Verdict.of(result, customer)
    return None if verdict.met_outage else verdict


def _is_outdated(run: RunEnded, request: Request, customer: CustomerRecord) -> bool:
    declared = customer.changed_by(request, customer.subject)
    was_replaced = any(getattr(customer, field) != value for field, value in declared.items())
    later = (entry for entry in customer.timeline if entry.number > run.number)
    return was_replaced or any(_would_change(run, entry) for entry in later)


def _would_change(run: RunEnded, later: AnyEntry) -> bool:
    match later:
        case RunEnded():
            return {reason.concern_id for reason in later.reasons} != {
                reason.concern_id for reason in run.reasons
            }
        case Decided():
            was_rejected = any(reason.code == "previously_rejected" for reason in run.reasons)
            return was_rejected or later.decision == "reject"
        case Confirmed() | Restricted() | Lifted():
            return True
    return isinstance(later, Cleared | Withdrawn | Dismissed | Reinstated | Closed | Flagged)
