"""Checks a stored customer again."""

from kyb.customers.start import launch, new_run, take_up_import
from kyb.domain.actor import Actor
from kyb.domain.customer.details import DECLARED_FIELDS
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.run.request import Request
from kyb.domain.run.result import Cause
from kyb.storage.documents import RUN
from kyb.storage.folder import Folder
from kyb.storage.policies import current_policy


def rerun(actor: Actor, customer: Customer, cause: Cause, key: str, *, fresh: bool = False) -> str:
    """The same key gives the same run."""
    actor.require("analyst")
    if customer.runs is None:
        raise Conflict(f"Customer {customer.customer_id} has no run to repeat.")
    take_up_import(customer)
    last = Folder(customer.runs.to_repeat).require(RUN)
    # What is declared is left out, so that the run inherits whatever stands when it starts.
    fields: dict[str, object] = {field: Request.model_fields[field].default for field in DECLARED_FIELDS}
    fields |= {"idempotency_key": None, "fresh": fresh, "reference": customer.reference}
    if customer.company and customer.company.number:
        fields |= {"number": customer.company.number, "country": customer.company.country}
    run = new_run(
        actor,
        last.request.model_copy(update=fields),
        ("rerun", customer.customer_id, key),
        customer_id=customer.customer_id,
        cause=cause,
        chosen=last.chosen,
        quota_share=current_policy().monitoring.quota_share if cause in ("recheck", "periodic_review") else 1,
    )
    return launch(Folder(run.run_id).get(RUN) or run)
