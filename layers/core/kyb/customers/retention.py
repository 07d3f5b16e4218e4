"""The customers whose retention has ended, and the daily pass over them."""

import time
from collections.abc import Iterable, Iterator
from heapq import merge

from kyb.domain.actor import KYB
from kyb.domain.customer.acts.erasure import is_past_retention
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.summary import CustomerSummary
from kyb.domain.errors import Conflict
from kyb.domain.run.request import World
from kyb.domain.value import now
from kyb.steps.metrics import count
from kyb.storage import customer_index, erasures, events, upgrade
from kyb.storage.policies import current_policy
from kyb.storage.wipe import wipe

MAX_IDS_IN_EVENT = 200
_BY_POLICY = "Retention has ended, and the policy erases automatically."


def past_retention(worlds: Iterable[World], after: str = "") -> Iterator[tuple[str, CustomerSummary]]:
    """By name, each with its place. Those under a hold are among them."""
    policy, today = current_policy(), now().date()
    closed, rejected = (customer_index.customers(worlds, status, after) for status in ("closed", "rejected"))
    for place, customer in merge(closed, rejected, key=lambda row: row[0]):
        if is_past_retention(customer, policy.retention, today):
            yield place, customer.under(policy)


def daily_pass(for_s: float) -> dict[str, list[str]]:
    """Gives the ids of those that it erased, and of those past retention that are left."""
    if not upgrade.is_done():
        return {"erased": [], "left": []}
    deadline = time.monotonic() + for_s
    for customer_id in erasures.unfinished():
        wipe(customer_id)
    erases = current_policy().retention.erase == "automatic"
    erased, left = [], []
    for customer_id in [customer.customer_id for _, customer in past_retention(["real"])]:
        if erases and time.monotonic() < deadline and _erased(customer_id):
            erased.append(customer_id)
        else:
            left.append(customer_id)
    count(PastRetention=len(left))
    if left:
        events.emit("Retention Ended", {"customers": len(left), "customer_ids": left[:MAX_IDS_IN_EVENT]})
    return {"erased": erased, "left": left}


def _erased(customer_id: str) -> bool:
    # Imported here, since most days erase nobody.
    from kyb.customers.erase import order_erasure

    try:
        order_erasure(KYB, customer_id, Reasoned(reason=_BY_POLICY))
    except Conflict:
        return False
    wipe(customer_id)
    return True
