"""Starting runs and reading them."""

import re
from typing import Any

from kyb.api.routing import Call
from kyb.api.schemas import Accepted, CallsPage, CallsQuery, RunsPage, RunsQuery
from kyb.domain.errors import BadInput, NoSuchRecord
from kyb.domain.request import MAX_KEY_LENGTH, parse_request
from kyb.domain.run import Result, Run
from kyb.steps.intake import start_run
from kyb.storage import queue
from kyb.storage.casefile import CaseFile, Document
from kyb.storage.documents import (
    FACTS,
    GUARD_REJECTION,
    IDENTITY,
    PROVIDER_CALL,
    RESULT,
    RUN,
    SETUP,
    TOOL_CALL,
)

ROWS_PER_PAGE = 25

_LOGS: dict[str, Document[Any]] = {
    "provider_calls": PROVIDER_CALL,
    "tool_calls": TOOL_CALL,
    "guard_rejections": GUARD_REJECTION,
}
# The latest document that a run has stored tells what it is doing now.
_STAGES: dict[Document[Any], str] = {
    FACTS: "Researching",
    IDENTITY: "Tracing owners and screening",
    SETUP: "Identifying the company",
}


def create_run(call: Call) -> Accepted:
    """Starts a run. The same idempotency key gives the same run, or a 409 with another body."""
    request = parse_request(call.body)
    key = call.headers.get("idempotency-key", "").strip() or request.idempotency_key
    if request.idempotency_key not in (None, key):
        raise BadInput("idempotency_key: differs from the Idempotency-Key header")
    if len(key or "") > MAX_KEY_LENGTH:
        raise BadInput(f"Idempotency-Key: is longer than {MAX_KEY_LENGTH} characters")
    return Accepted(run_id=start_run(request.model_copy(update={"idempotency_key": key})))


def list_runs(call: Call) -> RunsPage:
    """Runs, newest first."""
    query = call.parsed_query(RunsQuery)
    rows = queue.newest(query.limit + 1, before=query.cursor, reference=query.reference)
    shown = rows[: query.limit]
    cursor = queue.position(shown[-1].created_at, shown[-1].run_id) if len(rows) > query.limit else None
    return RunsPage(runs=tuple(shown), next_cursor=cursor)


def get_run(call: Call) -> Result | bytes:
    """The result. Until `finished_at` is set it holds only the request and the stage."""
    run, case = stored_run(call), CaseFile(call.run_id)
    if result := case.verbatim(RESULT):
        return result
    stage = next((stage for document, stage in _STAGES.items() if case.has(document)), None)
    return Result(
        run_id=run.run_id,
        previous_run_id=run.previous_run_id,
        created_at=run.created_at,
        request=run.request,
        status="running" if stage else "queued",
        stage=stage,
    )


def list_calls(call: Call) -> CallsPage:
    """The run's three logs, a page at a time."""
    cursor = call.parsed_query(CallsQuery).cursor
    case = CaseFile(stored_run(call).run_id)
    logs = list(_LOGS.items())
    first = [document.name for _, document in logs].index(cursor.partition("#")[0])
    rows: dict[str, Any] = {}
    after: str | None = cursor
    for log, document in logs[first:]:
        rows[log], after = case.page(document, after=after, limit=ROWS_PER_PAGE)
        if after:
            break
    return CallsPage(**rows, next_cursor=after)


def stored_run(call: Call) -> Run:
    run = CaseFile(call.run_id).get(RUN) if re.fullmatch(r"r-[0-9a-f]{20}", call.run_id) else None
    if run is None:
        raise NoSuchRecord(f"There is no run {call.run_id[:80]}; `kyb runs` lists them.")
    return run
