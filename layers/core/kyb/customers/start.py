"""Starts a run. Every way in comes through here."""

import os
import uuid
from typing import Any

from kyb.domain.actor import Actor
from kyb.domain.errors import Conflict
from kyb.domain.run.request import DEMO_MARK, DEMO_STACK, Request
from kyb.domain.run.result import Run
from kyb.domain.value import digest, now
from kyb.storage import executions, run_list, under_way
from kyb.storage.documents import ERASED_RUN, RESULT
from kyb.storage.folder import Folder


def start_run(actor: Actor, request: Request, default_key: str | None = None) -> str:
    """The same idempotency key always gives the same run."""
    actor.require("analyst")
    if request.is_demo and DEMO_STACK not in os.environ:
        # An invented company is not monitored, and no caller may ask for that.
        request = request.model_copy(update={"metadata": request.metadata | {DEMO_MARK: False}})
    key = request.idempotency_key or default_key or uuid.uuid4().hex
    run = new_run(actor, request, ("request", key))
    while Folder(run.run_id).has(ERASED_RUN):
        # An event that comes again must not bring back what was erased. Anyone else is asking anew.
        if default_key:
            return run.run_id
        run = new_run(actor, request, ("after erasure", run.run_id))
    return launch(run)


def new_run(actor: Actor, request: Request, key: tuple[str, ...], **fields: Any) -> Run:
    return Run(
        run_id="r-" + digest(*key)[:20],
        request=request,
        created_at=now(),
        requested_by=actor.id,
        requested_by_name=actor.name,
        **fields,
    )


def launch(run: Run) -> str:
    stored = run_list.open_run(run)
    if _body(stored.request) != _body(run.request):
        raise Conflict(f"idempotency_key: already used for another request, in run {run.run_id}.")
    # A repeat finishes whatever the first attempt left undone.
    if stored is run or not Folder(run.run_id).has(RESULT):
        under_way.note_start(stored)
        run_list.add(stored)
        executions.start(run.run_id)
    return run.run_id


def _body(request: Request) -> object:
    return request.model_dump(mode="json", exclude={"idempotency_key"})
