"""Finishes the entries whose writers died."""

from datetime import datetime

from kyb.customers.world import own_world
from kyb.steps.telemetry import report_failure
from kyb.storage import run_list, upgrade


def finish_abandoned(before: datetime) -> None:
    for customer_id, number in run_list.unfinished_entries(before):
        if not upgrade.is_done():
            return
        # Most sweeps find none.
        from kyb.customers.sequels import follow
        from kyb.storage import timeline

        try:
            customer, entry = timeline.publish(customer_id), timeline.entry(customer_id, number)
            if not entry.has_sequel or customer.status == "erased":
                timeline.finish(customer_id, number)
            elif customer.world == own_world():
                follow(customer, entry)
        except Exception as error:
            # One that cannot be finished must not hold up the rest; the next sweep tries it again.
            report_failure(error, customer_id)
