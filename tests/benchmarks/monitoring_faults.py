"""200 listings under faults: `python -m tests.benchmarks.monitoring_faults [FIRST_SEED [LISTINGS]]`."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.faults.listings import listings
from tests.support.stack import Stack


def main(first=0, count=200):
    faults, mended_later = Counter(), 0
    with (
        tempfile.TemporaryDirectory() as home,
        Stack(Path(home)) as stack,
        listings(stack, first + count) as trial,
    ):
        for seed in range(first, first + count):
            print(seed, end=" ", file=sys.stderr, flush=True)
            injected, needed_another = trial.plant(seed)
            faults += injected
            if needed_another:
                mended_later += 1
    print(f"\n{count} listings opened one case each; {mended_later} of them only at the next pass.")
    print(f"Faults: {dict(faults)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
