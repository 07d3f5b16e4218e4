"""Keeps a few runs going until all have ended."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from kyb.api.client import LONGEST_RUN_S
from kyb.batch.verdict import Verdict
from kyb.domain.errors import KybError

# On the local stack, a poll takes processor time from the runs themselves.
POLL_S = 0.25
LONGEST_POLL_S = 2.0


def run_all(
    rows: Iterable[str],
    start: Callable[[str], str | None],
    poll: Callable[[str], Verdict | None],
    parallel: int,
) -> Iterator[tuple[str, Verdict]]:
    """Each row with its verdict, as the runs end. `start` gives a row's run, or None if it was refused."""
    waiting = deque(rows)
    running: dict[str, str] = {}
    last_ended = time.monotonic()
    while waiting or running:
        while waiting and len(running) < parallel:
            row = waiting.popleft()
            if run_id := start(row):
                running[row] = run_id
        quiet_s = time.monotonic() - last_ended
        time.sleep(min(LONGEST_POLL_S, POLL_S + quiet_s / 40))
        ended = {row: verdict for row, run_id in running.items() if (verdict := poll(run_id))}
        for row, verdict in ended.items():
            del running[row]
            yield row, verdict
        if ended or not running:
            last_ended = time.monotonic()
        elif quiet_s > LONGEST_RUN_S:
            raise KybError(
                f"Run {next(iter(running.values()))} has not ended; `kyb show` tells where it stands."
            )
