"""Erases a customer: a tombstone goes on its timeline, and the one function that may delete does the rest."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from kyb.customers.acts import record, signed
from kyb.customers.export import CUSTOMER_EXPORT
from kyb.domain.actor import Actor
from kyb.domain.book.name_search import without_names
from kyb.domain.customer.acts.erasure import Erased, obstacle
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict, KybError
from kyb.domain.value import now
from kyb.storage import aws, erasures, timeline
from kyb.storage.belonging import run_under_way
from kyb.storage.documents import RESULT
from kyb.storage.folder import Folder
from kyb.storage.policies import current_policy
from kyb.storage.review_documents import EXPORT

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

    def complete(erasure: Erased, customer: Customer) -> Erased:
        erasures.begin(customer_id, customer.last_entry + 1)
        return _as_tombstone(erasure, customer)

    record(actor, customer_id, erasure, sent.last_entry, admit=admit_erasure, complete=complete)


def admit_erasure(customer: Customer) -> None:
    if ground := obstacle(customer, current_policy().retention, now().date()):
        raise Conflict(f"This customer cannot be erased. {ground}")
    if run_id := run_under_way(customer.customer_id):
        raise Conflict(f"This customer cannot be erased while its run {run_id} is under way.")


def _as_tombstone(erasure: Erased, customer: Customer) -> Erased:
    ended = [entry for entry in timeline.entries(customer.customer_id) if isinstance(entry, RunEnded)]
    with ThreadPoolExecutor(RUNS_AT_ONCE) as pool:
        runs = {run.run_id: pool.submit(copy_context().run, _digests, run.run_id) for run in ended}
    results, exports = {}, []
    for run_id, digests in runs.items():
        results[run_id], of_exports = digests.result()
        exports += of_exports
    exports += (export.digest for export in Folder(customer.customer_id).all(CUSTOMER_EXPORT))
    kept = {
        "reason": without_names(erasure.reason, ended),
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
