"""Finds what an earlier batch has already done.

The stack's own runs are the only record. A batch marks each run through its idempotency key, so a row is
recognised by what it asks, wherever it now stands and in whichever file.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import takewhile

from kyb.api.client import Client
from kyb.domain.policy import Assessment
from kyb.domain.request import Request
from kyb.domain.run import Result, RunStatus, RunSummary
from kyb.domain.value import digest, now
from kyb_cli.batch.sheet import fingerprint


@dataclass(frozen=True)
class Verdict:
    """As much of a result as a row needs."""

    run_id: str
    status: RunStatus
    assessment: Assessment

    @classmethod
    def of(cls, result: Result) -> "Verdict":
        return cls(result.run_id, result.status, result.assessment)

    @property
    def met_outage(self) -> bool:
        return self.status == "failed" or any(reason.retryable for reason in self.assessment.reasons)


@dataclass(frozen=True)
class Plan:
    reused: dict[str, Verdict]
    """By the request's fingerprint."""
    to_run: dict[str, Request]
    """The same, each with its idempotency key."""


def make_plan(client: Client, requests: Sequence[Request], conditions: object, max_age: timedelta) -> Plan:
    """A verdict is reused only if it was reached under equal `conditions`. Nothing is started."""
    started = now()
    # At least a day, so that every key made today is seen and none is made twice.
    since = started - max(max_age, timedelta(days=1))
    recent = defaultdict(list)
    for summary in takewhile(lambda summary: summary.created_at >= since, client.runs()):
        recent[summary.name.casefold(), summary.reference].append(summary)
    plan = Plan({}, {})
    for request in requests:
        row = fingerprint(request)
        mark = f"batch-{digest(row, conditions)[:32]}-"
        last, result = next(
            _marked(client, recent[request.name.casefold(), request.reference], mark), (None, None)
        )
        if last and result and last.created_at > started - max_age:
            if not result.finished_at:
                # Sending it again takes it up where it stopped.
                plan.to_run[row] = result.request
                continue
            result = client.result(last.next_run_id) if last.next_run_id else result
            if _stands(client, result):
                plan.reused[row] = Verdict.of(result)
                continue
        key = mark + digest(started.date(), last.run_id if last else None, request.name)[:12]
        plan.to_run[row] = request.model_copy(update={"idempotency_key": key})
    return plan


def _marked(client: Client, runs: list[RunSummary], mark: str) -> Iterator[tuple[RunSummary, Result]]:
    for summary in runs:
        result = client.result(summary.run_id)
        if (result.request.idempotency_key or "").startswith(mark):
            yield summary, result


def _stands(client: Client, result: Result) -> bool:
    if not result.finished_at or Verdict.of(result).met_outage:
        return False
    open_hits = {hit.id for hit in result.screening.hits if hit.is_open}
    return not open_hits or open_hits.isdisjoint(it.hit_id for it in client.review(result.run_id).clearances)
