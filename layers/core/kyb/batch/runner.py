"""Keeps a few runs going until all have ended."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from kyb.api.client import LONGEST_RUN_S
from kyb.api.polling import polls
from kyb.batch.verdict import Verdict
from kyb.domain.errors import KybError

# On the local stack, a poll takes processor time from the runs themselves.
POLL_S = 0.25


def run_all(
    rows: Iterable[str],
    start: Callable[[str], str | None],
    poll: Callable[[str], Verdict | None],
    parallel: int,
) -> Iterator[tuple[str, Verdict]]:
    """Each row with its verdict, as the runs end. `start` gives a row's run, or None if it was refused."""
    waiting = deque(rows)
    running: dict[str, str] = {}
    while waiting or running:
        while waiting and len(running) < parallel:
            row = waiting.popleft()
            if run_id := start(row):
                running[row] = run_id
        for row, verdict in _next_to_end(running, poll).items():
            del running[row]
            yield row, verdict


def _next_to_end(running: dict[str, str], poll: Callable[[str], Verdict | None]) -> dict[str, Verdict]:
    # They have just been started or polled, so the first poll waits too.
    for _ in islice(polls(LONGEST_RUN_S, POLL_S), 1, None):
        ended = {row: verdict for row, run_id in running.items() if (verdict := poll(run_id))}
        if ended or not running:
            return ended
    raise KybError(f"Run {next(iter(running.values()))} has not ended; `kyb show` tells where it stands.")
