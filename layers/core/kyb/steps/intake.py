"""Accepts a request and starts its run. Both ways in, the event and the API, come through here."""

import uuid

from kyb.domain.company import Candidate, Company
from kyb.domain.errors import Conflict
from kyb.domain.request import Request
from kyb.domain.run import Run
from kyb.domain.value import digest, now
from kyb.storage import executions, queue
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import RESULT


def start_run(request: Request, default_key: str | None = None) -> str:
    """The same idempotency key always gives the same run."""
    key = request.idempotency_key or default_key or uuid.uuid4().hex
    return _start(Run(run_id=_run_id("request", key), request=request, created_at=now()))


def continue_run(previous: Run, chosen: Candidate) -> str:
    run_id = _run_id("choice", previous.run_id, chosen.id)
    request = previous.request.model_copy(update={"idempotency_key": None})
    company = Company.model_validate(chosen.model_dump())
    _start(
        Run(run_id=run_id, request=request, created_at=now(), previous_run_id=previous.run_id, chosen=company)
    )
    queue.note(previous.run_id, "next_run_id", run_id)
    return run_id


def _run_id(*key: object) -> str:
    return "r-" + digest(*key)[:20]


def _start(run: Run) -> str:
    stored = queue.open_run(run)
    if _body(stored.request) != _body(run.request):
        raise Conflict(f"idempotency_key: already used for another request, in run {run.run_id}.")
    # A repeat finishes whatever the first attempt left undone.
    if stored is run or not CaseFile(run.run_id).has(RESULT):
        queue.add(stored)
        executions.start(run.run_id)
    return run.run_id


def _body(request: Request) -> object:
    return request.model_dump(mode="json", exclude={"idempotency_key"})
