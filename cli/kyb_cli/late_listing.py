"""The demo's last story: a customer is approved, and then its owner is put on a sanctions list."""

from collections.abc import Callable
from dataclasses import replace

from kyb.api.client import Client
from kyb.domain.actor import KYB
from kyb.domain.run.result import Result
from kyb.monitoring.start import start_pass
from kyb_cli.monitoring import follow_pass
from kyb_local.demo import DEMO_WORLD, World
from kyb_local.demo.companies import LATE_LISTING, LATE_REQUEST


def play_late_listing(client: Client, publish: Callable[[World], None]) -> list[Result]:
    """Returns the customer's first two runs. In a folder that has them already, nothing happens again."""
    reference = LATE_REQUEST["reference"]
    if not any(client.runs(reference)):
        publish(replace(DEMO_WORLD, listed=[entry for entry in DEMO_WORLD.listed if entry != LATE_LISTING]))
        client.decide(client.run(LATE_REQUEST).run_id, "approve", "Nothing was found.")
        publish(DEMO_WORLD)
    # No route starts a pass over the invented customers, so they can never meet a real list.
    follow_pass(client, start_pass(KYB, "list_change", world="demo"))
    return [client.result(run_id) for run_id in client.customer(reference).run_ids[:2]]
