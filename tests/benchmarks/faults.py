"""500 runs under seeded faults: `python -m tests.benchmarks.faults [FIRST_SEED [RUNS]]`."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.faults.chaos import chaos
from tests.support.stack import Stack


def main(first=0, runs=500):
    endings, faults = Counter(), Counter()
    with tempfile.TemporaryDirectory() as home, Stack(Path(home)) as stack, chaos(stack) as trial:
        for seed in range(first, first + runs):
            try:
                result, truth, injected = trial.run(seed)
            except AssertionError as error:
                error.add_note(f"Seed {seed}")
                raise
            unharmed = result.assessment.reasons == truth.assessment.reasons
            endings["as without faults" if unharmed else f"{result.status}, {result.assessment.outcome}"] += 1
            faults += injected
    print(f"{runs} runs, and every invariant held.\nEndings: {dict(endings)}\nFaults: {dict(faults)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
