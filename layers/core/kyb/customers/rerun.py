"""Checks a stored customer again."""

from typing import Any

from kyb.customers.acts import current_policy
from kyb.customers.start import launch, new_run
from kyb.domain.actor import Actor
from kyb.domain.customer.sameness import is_another_company
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.run.result import Cause
from kyb.storage.documents import RUN
from kyb.storage.folder import Folder


def rerun(actor: Actor, customer: Customer, cause: Cause, key: str, **changes: Any) -> str:
    """The same key gives the same run. `changes` are to the request, such as `fresh` or `people`."""
    actor.require("analyst")
    if customer.latest_run_id is None:
        raise Conflict(f"Customer {customer.customer_id} has no run to repeat.")
    # The last request that led to the company, since a later one may be mistyped.
    runs = sorted(customer.runs.values(), key=lambda run: run.started_at)
    identified = [
        run for run in runs if run.company and not is_another_company(run.company, customer.company)
    ]
    last = Folder((identified or runs)[-1].run_id).require(RUN)
    # People and trading names are left out, so that the run inherits those that stand when it starts.
    fields: dict[str, object] = {"people": (), "trading_names": (), "idempotency_key": None, "fresh": False}
    if customer.company and customer.company.number:
        fields |= {"number": customer.company.number, "country": customer.company.country}
    run = new_run(
        actor,
        last.request.model_copy(update=fields | changes),
        ("rerun", customer.customer_id, key),
        customer_id=customer.customer_id,
        cause=cause,
        chosen=last.chosen,
        quota_share=current_policy().monitoring.quota_share if cause in ("recheck", "periodic_review") else 1,
    )
    return launch(Folder(run.run_id).get(RUN) or run)
