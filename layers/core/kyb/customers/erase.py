"""Erases a customer: a tombstone goes on its timeline, and the one function that may delete does the rest."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from kyb.customers.acts import current_policy, record, signed
from kyb.customers.four_eyes import with_second_person
from kyb.domain.actor import KYB, Actor
from kyb.domain.customer.erasure import obstacle, without_names
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Erased, Proposal
from kyb.domain.errors import Conflict, KybError
from kyb.domain.value import now
from kyb.storage import aws, erasures, timeline
from kyb.storage.documents import CUSTOMER_EXPORT, EXPORT, RESULT
from kyb.storage.folder import Folder
from kyb.storage.under_way import run_under_way

# A customer can have a thousand runs, and the API has 29 seconds.
RUNS_AT_ONCE = 10


def erase(actor: Actor, customer: Customer, sent: Reasoned) -> Customer:
    """An analyst can propose it, and only an approver can do it. A repeat finishes an interrupted one."""
    actor.require("analyst")
    if customer.status != "erased":
        order_erasure(actor, customer.customer_id, sent)
    _have_wiped(customer.customer_id)
    return timeline.load(customer.customer_id)


def order_erasure(actor: Actor, customer_id: str, sent: Reasoned) -> None:
    erasure = Erased(**signed(actor), reason=sent.reason)

    def vet(customer: Customer) -> Erased | Proposal:
        if ground := obstacle(customer, current_policy().retention, now().date()):
            raise Conflict(f"This customer cannot be erased. {ground}")
        if run_id := run_under_way(customer):
            raise Conflict(f"This customer cannot be erased while its run {run_id} is under way.")
        # The schedule acts on the policy, which people have agreed to already.
        act = erasure if actor is KYB else with_second_person(actor, customer, erasure, "erase", ["erase"])
        if isinstance(act, Proposal):
            return act
        actor.require("approver")
        erasures.begin(customer_id, customer.last_entry + 1)
        return _as_tombstone(act, customer)

    record(customer_id, erasure, sent.last_entry, vet)


def _as_tombstone(erasure: Erased, customer: Customer) -> Erased:
    with ThreadPoolExecutor(RUNS_AT_ONCE) as pool:
        runs = {run_id: pool.submit(copy_context().run, _digests, run_id) for run_id in customer.run_ids}
    results, exports = {}, []
    for run_id, digests in runs.items():
        results[run_id], of_exports = digests.result()
        exports += of_exports
    exports += (export.digest for export in Folder(customer.customer_id).all(CUSTOMER_EXPORT))
    kept = {
        "reason": without_names(erasure.reason, customer),
        "is_demo": customer.is_demo,
        "results": results,
        "exports": tuple(dict.fromkeys(exports)),
        "documents": tuple(document.sha256 for document in customer.documents),
    }
    return erasure.model_copy(update=kept)


def _digests(run_id: str) -> tuple[str, list[str]]:
    """Of its result, and of its exports."""
    run = Folder(run_id)
    return hashlib.sha256(run.verbatim(RESULT) or b"").hexdigest(), [each.digest for each in run.all(EXPORT)]


def _have_wiped(customer_id: str) -> None:
    """The function outlasts a request, and so goes on when this stops waiting."""
    unfinished = KybError(
        "The erasure is recorded, but not all is deleted yet. Repeat it, or the daily schedule will."
    )
    try:
        reply = aws.functions().invoke(
            FunctionName=aws.resource("KYB_RETENTION_FUNCTION"), Payload=json.dumps({"wipe": customer_id})
        )
    except aws.ERRORS as error:
        raise unfinished from error
    if "FunctionError" in reply:
        raise unfinished
