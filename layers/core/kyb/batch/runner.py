"""Keeps a few runs going until all have ended."""

import time
from collections import deque
from collections.abc import Iterator, Mapping

from kyb.api.client import LONGEST_RUN_S, Client
from kyb.batch.verdict import Verdict, customer_after
from kyb.domain.errors import KybError
from kyb.domain.run.request import Request

# On the local stack, a poll takes processor time from the runs themselves.
POLL_S = 0.25
LONGEST_POLL_S = 2.0


def run_all(client: Client, requests: Mapping[str, Request], parallel: int) -> Iterator[tuple[str, Verdict]]:
    """Each request's key with its verdict, as the runs end."""
    waiting = deque(requests)
    running: dict[str, str] = {}
    last_ended = time.monotonic()
    while waiting or running:
        while waiting and len(running) < parallel:
            row = waiting.popleft()
            running[row] = client.start(requests[row].model_dump(mode="json"))
        quiet_s = time.monotonic() - last_ended
        if quiet_s > LONGEST_RUN_S:
            raise KybError(
                f"Run {next(iter(running.values()))} has not ended; `kyb show` tells where it stands."
            )
        time.sleep(min(LONGEST_POLL_S, POLL_S + quiet_s / 40))
        for row, run_id in list(running.items()):
            result = client.result(run_id)
            if customer := customer_after(client, result):
                del running[row]
                last_ended = time.monotonic()
                yield row, Verdict.of(result, customer)
