"""Starting runs and reading them."""

from collections.abc import Iterator
from typing import Annotated, Any

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Body, Header, Query

from kyb.api.routing import Accepted, Area, Caller, Id, accepted
from kyb.api.schemas import CallsPage, CallsQuery, IncomingRequest, ReplyQuery, RunsPage, RunsQuery
from kyb.customers.runs import stored_run
from kyb.customers.start import start_run
from kyb.domain.errors import BadInput, NoSuchRecord
from kyb.domain.run.logs import ProviderCall
from kyb.domain.run.request import MAX_KEY_LENGTH
from kyb.domain.run.result import Result
from kyb.storage import run_list, shared
from kyb.storage.documents import (
    FACTS,
    GUARD_REJECTION,
    IDENTITY,
    PROVIDER_CALL,
    RESULT,
    SETUP,
    TOOL_CALL,
)
from kyb.storage.folder import Document, Folder, position

routes = Area()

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


@routes.post("/v1/runs", status_code=202)
def create_run(
    actor: Caller,
    request: Annotated[IncomingRequest, Body()],
    sent_key: Annotated[
        str, Header(alias="Idempotency-Key", description="The same as the request's `idempotency_key`.")
    ] = "",
) -> Response[Accepted]:
    """Starts a run. The same idempotency key gives the same run, or a 409 with another body."""
    key = sent_key.strip() or request.idempotency_key
    if request.idempotency_key not in (None, key):
        raise BadInput("idempotency_key: differs from the Idempotency-Key header")
    if len(key or "") > MAX_KEY_LENGTH:
        raise BadInput(f"Idempotency-Key: is longer than {MAX_KEY_LENGTH} characters")
    return accepted(start_run(actor, request.model_copy(update={"idempotency_key": key})))


@routes.get("/v1/runs")
def list_runs(query: Annotated[RunsQuery, Query()]) -> RunsPage:
    """Runs, newest first."""
    rows = run_list.newest(query.limit + 1, before=query.cursor, reference=query.reference)
    shown = rows[: query.limit]
    cursor = position(shown[-1].created_at, shown[-1].run_id) if len(rows) > query.limit else None
    return RunsPage(runs=tuple(shown), next_cursor=cursor)


@routes.get(
    "/v1/runs/<id>",
    responses={200: {"description": "Done.", "content": {"application/json": {"model": Result}}}},
)
def get_run(id: Id) -> str:
    """The result. Until `finished_at` is set it holds only the request, the stage and any wait."""
    run, folder = stored_run(id), Folder(id)
    # As it was stored, since decisions are bound to the hash of these bytes.
    result = folder.verbatim(RESULT)
    if result:
        return result.decode()
    stage = next((stage for document, stage in _STAGES.items() if folder.has(document)), None)
    return Result(
        run_id=run.run_id,
        customer_id=run.customer_id,
        cause=run.cause,
        previous_run_id=run.previous_run_id,
        created_at=run.created_at,
        request=run.request,
        status="running" if stage else "queued",
        stage=stage,
        waiting_for=shared.waited_for(run.run_id),
    ).model_dump_json()


@routes.get("/v1/runs/<id>/calls")
def list_calls(id: Id, query: Annotated[CallsQuery, Query()]) -> CallsPage:
    """The run's three logs, a page at a time."""
    page: dict[str, Any] = {log: [] for log in _LOGS}
    size, last_key = 0, ""
    for count, (log, key, body) in enumerate(_log_rows(stored_run(id).run_id, query.cursor)):
        size += len(body)
        if count and (count == query.limit or size > PAGE_BYTES):
            # In an address, `#` would end the query.
            return CallsPage(**page, next_cursor=last_key.replace("#", "."))
        page[log].append(_LOGS[log].model.model_validate_json(body))
        last_key = key
    return CallsPage(**page, next_cursor=None)


@routes.get("/v1/runs/<id>/calls/<source>/<fingerprint>")
def get_reply(id: Id, source: Id, fingerprint: Id, query: Annotated[ReplyQuery, Query()]) -> ProviderCall:
    """One provider's reply: to the last attempt at a question, unless `attempt` names another."""
    attempts = Folder(stored_run(id).run_id).all(PROVIDER_CALL, source[:100], fingerprint[:100])
    attempt = query.attempt or len(attempts)
    if not 1 <= attempt <= len(attempts):
        raise NoSuchRecord(f"Run {id} holds no such reply.")
    return attempts[attempt - 1]


def _log_rows(run_id: str, cursor: str | None) -> Iterator[tuple[str, str, bytes]]:
    after = cursor and cursor.replace(".", "#")
    for log, document in _LOGS.items():
        if not after or after.startswith(document.name):
            yield from ((log, *row) for row in Folder(run_id).rows(document, after=after))
            after = None
