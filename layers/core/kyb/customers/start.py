"""Starts a run. Every way in comes through here."""

import uuid
from typing import Any

from kyb.customers.world import in_own_world, require_own_world
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.importing import Imported
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.run.company import Company
from kyb.domain.run.request import Request
from kyb.domain.run.result import Run
from kyb.domain.value import digest, now
from kyb.storage import belonging, executions, run_list, timeline
from kyb.storage.documents import BOUND_RUN, ERASED_RUN, RESULT, RUN
from kyb.storage.folder import Folder
from kyb.storage.policies import current_policy


def start_run(actor: Actor, request: Request, default_key: str | None = None) -> str:
    """The same idempotency key always gives the same run."""
    actor.require("analyst")
    request = in_own_world(request)
    key = request.idempotency_key or default_key or uuid.uuid4().hex
    run = new_run(actor, request, ("request", key))
    while Folder(run.run_id).has(ERASED_RUN):
        # An event that comes again must not bring back what was erased. Anyone else is asking anew.
        if default_key:
            return run.run_id
        run = new_run(actor, request, ("after erasure", run.run_id))
    belonging.refuse_during_erasure(run)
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


def successor_of(actor: Actor, run_id: str, candidate_id: str) -> Run:
    """The run that continues an ambiguous one with one of its candidates, and the people that it had."""
    folder = Folder(run_id)
    run = folder.get(BOUND_RUN) or folder.require(RUN)
    [chosen] = (each for each in folder.require(RESULT).candidates if each.id == candidate_id)
    return new_run(
        actor,
        run.request.model_copy(update={"idempotency_key": None}),
        ("choice", run_id, candidate_id),
        previous_run_id=run_id,
        chosen=Company.model_validate(chosen.model_dump()),
        cause=run.cause,
    )


def import_run_id(customer_id: str, entry: int) -> str:
    return "r-" + digest("import", customer_id, entry)[:20]


def launch_import(customer: Customer, entry: Imported) -> str:
    """It takes only monitoring's share of each quota, so that onboarding stays first in line."""
    run = Run(
        run_id=entry.run_id,
        request=entry.request,
        created_at=entry.at,
        requested_by=entry.by,
        requested_by_name=entry.by_name,
        customer_id=customer.customer_id,
        cause="import",
        quota_share=current_policy().monitoring.quota_share,
    )
    return launch(run)


def import_waits(customer: Customer) -> bool:
    """Its run has not been started, and so will see every document that is attached by now."""
    return customer.imported is not None and not Folder(customer.imported.run_id).has(RUN)


def take_up_import(customer: Customer) -> None:
    """The import's writer may have died before it started the run."""
    if customer.awaits_first_run:
        entry = timeline.entry(customer.customer_id, customer.require_runs().latest.entry)
        if isinstance(entry, Imported):
            launch_import(customer, entry)


def launch(run: Run) -> str:
    require_own_world(run.request.world)
    stored = run_list.open_run(run)
    if _body(stored.request) != _body(run.request):
        raise Conflict(f"idempotency_key: already used for another request, in run {run.run_id}.")
    # A repeat finishes whatever the first attempt left undone.
    if stored is run or not Folder(run.run_id).has(RESULT):
        belonging.expect(stored)
        run_list.add(stored)
        executions.start(run.run_id)
    return run.run_id


def _body(request: Request) -> object:
    return request.model_dump(mode="json", exclude={"idempotency_key"})
