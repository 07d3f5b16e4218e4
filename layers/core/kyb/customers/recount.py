"""The upgrade's last part: it counts the stored customers, and empties the rows that an erasure would miss.

Only the overview waits for it. A customer that changes meanwhile is counted by whoever changes it.
"""

import time
from itertools import islice

from kyb.steps.telemetry import count, report_failure
from kyb.storage import customer_index, shared, timeline, upgrade
from kyb.storage import customer_table as table
from kyb.storage.upgrade import Recount

PAGE = 25


def carry_on(for_s: float) -> bool:
    """Works until it is done or the time is up, and says which."""
    deadline = time.monotonic() + for_s
    reached = upgrade.recount()
    while reached.phase != "done" and time.monotonic() < deadline:
        turn_page = _cache_page if reached.phase == "cache" else _customers_page
        reached = turn_page(reached.cursor).model_copy(update={"step": reached.step + 1})
        upgrade.save_recount(reached)
    return reached.phase == "done"


def _cache_page(after: str) -> Recount:
    cursor = shared.drop_released_replies(after)
    return Recount(phase="cache", cursor=cursor) if cursor else Recount(phase="customers")


def _customers_page(after: str) -> Recount:
    page = list(islice(customer_index.customers(["real", "demo"], after=after), PAGE))
    for _, customer in page:
        try:
            timeline.recount(customer.customer_id)
        except (ValueError, LookupError) as error:
            # One damaged timeline must not keep the rest from being counted.
            report_failure(error, customer.customer_id)
            count(RunsFailed=1)
    if page:
        return Recount(phase="customers", cursor=page[-1][0])
    # The second release packed all customers' lines into these rows.
    for digit in "0123456789abcdef":
        for row in table.under(f"ledger#{digit}"):
            table.overwrite(row["pk"], row["sk"])
    return Recount(phase="done")
