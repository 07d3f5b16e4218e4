"""Tries many sequences, and prints the shortest story for each rule that broke.

python -m tests.sequences.long 10000 [--seed N]
"""

import argparse
import sys
import time
from collections import Counter
from contextlib import suppress

from hypothesis import reject
from hypothesis.errors import Unsatisfiable

from kyb_cli.main import collect_garbage_rarely
from tests.sequences.machine import Customers, try_sequences


class Tally:
    def __init__(self):
        self.sequences = self.runs = 0
        self.kinds, self.breaks = Counter(), Counter()
        self.stories = {}

    def count(self, machine):
        self.sequences += 1
        self.runs += len(machine.witness.runs)
        self.kinds.update(
            entry["kind"] for each in machine.witness.customers.values() for entry in each["timeline"]
        )

    def note(self, failure, story):
        rule = f"{type(failure).__name__}: {str(failure)[:200]}"
        self.breaks[rule] += 1
        self.stories[rule] = min(self.stories.get(rule, story), story, key=len)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequences", type=int)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    tally = Tally()
    collect_garbage_rarely()

    class Counted(Customers):
        def teardown(self):
            failure = sys.exception()
            try:
                super().teardown()
            except AssertionError as last_failure:
                failure = last_failure
            tally.count(self)
            if isinstance(failure, AssertionError):
                tally.note(failure, self.office.story)
                # Hypothesis would stop at its first failure.
                reject()

    # In batches, since Hypothesis remembers every sequence that it has tried.
    batch = options.seed * 1_000_000
    while (left := options.sequences - tally.sequences) > 0:
        batch += 1
        with suppress(Unsatisfiable):
            try_sequences(Counted, min(left, 200), batch)

    for rule, times in tally.breaks.most_common():
        print(f"\n{times} x {rule}", *tally.stories[rule], sep="\n  ")
    print(f"\n{len(tally.kinds)} kinds of entry: {dict(tally.kinds.most_common())}")
    print(f"{tally.sequences} sequences, {tally.runs} runs, {time.process_time():.0f} s of CPU")
    raise SystemExit(bool(tally.breaks))


if __name__ == "__main__":
    main()
