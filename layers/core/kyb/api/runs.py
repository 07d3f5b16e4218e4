"""Starting runs and reading them."""

import re
from collections.abc import Iterator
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

PAGE_BYTES = 1_000_000
"""Of the logs. A row that is larger has a page to itself."""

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
    query = call.parsed_query(CallsQuery)
    page: dict[str, Any] = {log: [] for log in _LOGS}
    size, last_key = 0, ""
    for count, (log, key, body) in enumerate(_log_rows(stored_run(call).run_id, query.cursor)):
        size += len(body)
        if count and (count == query.limit or size > PAGE_BYTES):
            # In an address, `#` would end the query.
            return CallsPage(**page, next_cursor=last_key.replace("#", "."))
        page[log].append(_LOGS[log].model.model_validate_json(body))
        last_key = key
    return CallsPage(**page, next_cursor=None)


def _log_rows(run_id: str, cursor: str | None) -> Iterator[tuple[str, str, bytes]]:
    after = cursor and cursor.replace(".", "#")
    for log, document in _LOGS.items():
        if not after or after.startswith(document.name):
            yield from ((log, *row) for row in CaseFile(run_id).rows(document, after=after))
            after = None


def stored_run(call: Call) -> Run:
    run = CaseFile(call.run_id).get(RUN) if re.fullmatch(r"r-[0-9a-f]{20}", call.run_id) else None
    if run is None:
        raise NoSuchRecord(f"There is no run {call.run_id[:80]}; `kyb runs` lists them.")
    return run
