"""Times the ownership tests on large BODS files: `python -m tests.benchmarks.ownership`."""

import itertools
import random
import sys
import time

from kyb.ownership.analysis import analyse
from kyb.ownership.blocking import FrozenParties
from kyb.ownership.bods_import import analyse_bods
from tests.ownership.files import HIGH, LOW, bods, interest


def cross_held(parties, holders, inside_pct, *, spread=0):
    """Each company has `holders` corporate holders, and a person holds the rest of it."""
    rng = random.Random(parties)
    companies = ["S", *(f"C{number}" for number in range(parties * 9 // 10 - 1))]
    for company in companies:
        pct = round(inside_pct / holders, 3)
        share = {"minimum": pct - spread, "maximum": pct} if spread else pct
        for holder in rng.sample([it for it in companies if it != company], holders):
            yield holder, company, share, *([interest(pct, "votingRights")] if spread else [])
        yield f"P{rng.randrange(parties // 10)}", company, round(100 - pct * holders, 3)


def layered(layers, width):
    """Every company holds a part of each one in the layer below, so the paths number width ** layers."""
    ranks = [["S"], *([f"C{layer}-{n}" for n in range(width)] for layer in range(layers - 1))]
    for below, above in itertools.pairwise([*ranks, [f"P{n}" for n in range(width)]]):
        yield from ((owner, owned, 100 / width) for owner in above for owned in below)


def ladder(rungs, majority, minority):
    """Each company controls the next, and a person holds the rest of each."""
    for number, (owned, owner) in enumerate(itertools.pairwise(["S", *(f"C{n}" for n in range(rungs))])):
        yield from ((owner, owned, majority), (f"P{number}", owned, minority))


CASES = [
    ("200 parties, 20 layers of 10", layered(20, 10), 1),
    ("200 parties, 20 cross-holders each, 90% held inside", cross_held(200, 20, 90), 1),
    ("200 parties, 20 cross-holders each, 99.9% held inside", cross_held(200, 20, 99.9), 1),
    ("200 parties, 20 cross-holders each, ranges and votes", cross_held(200, 20, 90, spread=1), 1),
    ("200 parties, 60 cross-holders each", cross_held(200, 60, 90), 1),
    ("200 parties, every company holds every other", cross_held(200, 179, 90), 1),
    ("2,000 parties, no share known", ((*row[:2], None) for row in cross_held(2000, 3, 90)), 10),
    ("2,000 parties, 200 layers of 10", layered(200, 10), 10),
    ("2,000 parties, 5 cross-holders each, 90% held inside", cross_held(2000, 5, 90), 10),
    ("2,000 parties, 2 cross-holders each, 99% held inside", cross_held(2000, 2, 99), 10),
    ("2,000 parties, a chain of 1,000 majorities", ladder(1000, 70, 30), 10),
    (
        "2,000 parties, a chain of 1,000 bands",
        ladder(1000, interest(HIGH, directOrIndirect="unknown"), LOW),
        10,
    ),
]


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def main():
    """The target for 200 parties is for the tests alone; that for 2,000 includes reading the file."""
    missed = False
    listed = dict.fromkeys(("ofac", "uk", "eu"), FrozenParties(confirmed=["P0"]))
    print(f"{'CPU seconds':56} holdings  tests  with file  target")
    for title, rows, target_s in CASES:
        ownership, file_s = timed(analyse_bods, bods(*rows), "S", ["P0"])
        _, tests_s = timed(analyse, ownership, "S", listed, 25)
        missed |= (tests_s if target_s == 1 else file_s) > target_s
        print(f"{title:56} {len(ownership.holdings):8} {tests_s:6.2f} {file_s:10.2f} {target_s:7}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
