"""Runs side by side against a register that enforces a rate limit: `python -m tests.benchmarks.quota`."""

import tempfile
import threading
import time
from collections import deque
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from stdnum.no import orgnr

from kyb_local.demo.wire import Response
from tests.support import wire_records as wire
from tests.support.keyless import Registers, without_keys
from tests.support.stack import Stack

LIMITS = {
    "known": "set in KYB_RATE_LIMITS",
    "announced": "not set; 429 with Retry-After",
    "unannounced": "not set; a bare 429",
}


@dataclass
class Outcome:
    clear: int = 0
    served: int = 0
    refused: int = 0


def crowd(stack, runs, calls, window_s, limit):
    """Each run is of a clean company, needs two calls, and is clear only if it gets both."""
    numbers = list(islice(filter(orgnr.is_valid, map(str, count(999_100_000))), runs))
    registers = Registers(
        norwegian=[wire.norwegian(it, f"SNEKKERI {it}", ("ENK", "Enkeltpersonforetak")) for it in numbers],
        pages={("no_brreg", f"/enheter/{it}/roller"): wire.roles("INNH", "Innehaver") for it in numbers},
    )
    outcome, latest, lock = Outcome(), deque(maxlen=calls), threading.Lock()

    def answer(request):
        with lock:
            wait_s = latest[0] + window_s - time.monotonic() if len(latest) == calls else 0
            if wait_s > 0:
                outcome.refused += 1
                return Response(
                    "", 429, {"Retry-After": str(int(wait_s) + 1)} if limit == "announced" else {}
                )
            latest.append(time.monotonic())
            outcome.served += 1
        return registers.answer(request)

    known = f"no_brreg={calls}/{window_s}" if limit == "known" else ""
    with without_keys(stack, answer, sources=["no_brreg"], KYB_RATE_LIMITS=known):
        ids = [
            stack.client.start({"name": f"Snekkeri {it}", "country": "NO", "number": it}) for it in numbers
        ]
        stack.workflow.wait(900)
    outcome.clear = sum(stack.client.result(run_id).assessment.outcome == "clear" for run_id in ids)
    return outcome


def main():
    for limit, description in LIMITS.items():
        with tempfile.TemporaryDirectory() as home, Stack(Path(home)) as stack:
            stack.workflow.retry_scale = 1
            started = time.monotonic()
            outcome = crowd(stack, runs=50, calls=20, window_s=10, limit=limit)
            print(
                f"50 runs, 20 calls in 10 s ({description}): {outcome} in {time.monotonic() - started:.0f} s"
            )


if __name__ == "__main__":
    main()
