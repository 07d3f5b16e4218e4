"""`kyb batch` on loopback sources: `python -m tests.benchmarks.batch [--limited] [--against CHECKOUT]`.

It gives the time and the memory of a whole batch. With `--limited`, the sources' published rate limits stay
in force, and the time is mostly spent waiting. With `--against`, it gives the CPU of one more row beside that
of another release, whose checkout uses this environment's libraries. The providers' CPU is not counted.
"""

import argparse
import csv
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from kyb_local.demo import Firm, Listed, Person, Stake, World, serve

HERE = Path(__file__).parents[2]
PACKAGES = ("layers/core", "cli", "console", "local")
# Enough for everything to be imported, so that a batch of these is the start-up.
FIRST_ROWS = 4
MAX_SECONDS = 360
MAX_MEGABYTES = 600
MAX_RATIO = 0.5
NO_LIMITS = "companies_house=100000/300,tavily=100000/60"
LISTED = Person("Radomir Velkazhny", "1961-08")


def firm(n):
    """One in ten has a corporate parent, and one in fifty a listed director."""
    owner = Person(f"Ada Quillon{n}", "1970-05")
    parent = Firm(f"PARENT {n} LTD", f"98{n:06}", officers=[owner], owners=[Stake(owner)])
    return Firm(
        f"WIDGETS W{n:03} LTD",
        f"99{n:06}",
        officers=[owner if n % 50 else LISTED],
        owners=[Stake(owner if n % 10 else parent)],
    )


def batch(checkout, firms, settings, home):
    """Its summary, and the seconds of CPU that it took."""
    source, out = Path(home, "in.csv"), Path(home, "out.csv")
    with source.open("w", newline="") as file:
        # Every other row has no number, and is found by its name.
        rows = ([it.name, "GB", it.number if n % 2 else ""] for n, it in enumerate(firms))
        csv.writer(file).writerows([["name", "country", "number"], *rows])
    ours = ("KYB_", "OPENAI_", "ANTHROPIC_", "PYTHON")
    environ = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    packages = os.pathsep.join(str(checkout / package) for package in PACKAGES)
    environ |= settings | {"KYB_HOME": home, "PYTHONPATH": packages}
    command = [sys.executable, "-m", "kyb_cli", "batch", source, "--out", out, "--json"]
    before = cpu_of_children_s()
    done = subprocess.run(command, cwd=checkout, env=environ, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout), cpu_of_children_s() - before


def cpu_of_children_s():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def is_right(summary, firms):
    listed = sum(LISTED in it.officers for it in firms)
    return summary["outcomes"] == {"clear": len(firms) - listed, "review": listed}


def whole(firms, settings, providers):
    with tempfile.TemporaryDirectory() as home:
        started = time.monotonic()
        summary, cpu_s = batch(HERE, firms, settings, home)
        seconds, calls = time.monotonic() - started, len(providers.requests)
        again, _ = batch(HERE, firms, settings, home)
        seconds_again = time.monotonic() - started - seconds
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = largest / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"{len(firms)} rows: {seconds:.0f} s, {cpu_s:.0f} CPU s, {megabytes:.0f} MB")
    print(f"outcomes {summary['outcomes']}; load average {os.getloadavg()[1]:.1f}")
    print(f"calls: {calls} made, {sum(it['calls'] for it in summary['calls'])} estimated")
    print(f"again: {again['reused']} reused in {seconds_again:.1f} s")
    return is_right(summary, firms) and seconds <= MAX_SECONDS and megabytes <= MAX_MEGABYTES


def cpu_of_a_row_s(checkout, firms, settings):
    spent_s = []
    for some in (firms[:FIRST_ROWS], firms):
        with tempfile.TemporaryDirectory() as home:
            summary, cpu_s = batch(checkout, some, settings, home)
        assert is_right(summary, some), summary["outcomes"]
        spent_s.append(cpu_s)
    return (spent_s[1] - spent_s[0]) / (len(firms) - FIRST_ROWS)


def beside(other, firms, settings, turns):
    sides = (HERE, other)
    for checkout in sides:
        with tempfile.TemporaryDirectory() as home:
            # This writes the bytecode.
            batch(checkout, firms[:FIRST_ROWS], settings, home)
    measured = [[cpu_of_a_row_s(checkout, firms, settings) for checkout in sides] for _ in range(turns)]
    own, theirs = map(statistics.median, zip(*measured, strict=True))
    print(f"a row: {own:.3f} s of CPU against {theirs:.3f} s: {own / theirs:.2f} (target {MAX_RATIO})")
    print("each turn:", *(f"{ours / other:.2f}" for ours, other in measured))
    return own / theirs <= MAX_RATIO


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--limited", action="store_true")
    parser.add_argument("--against", type=Path)
    parser.add_argument("--rows", type=int, default=200)
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    firms = [firm(n) for n in range(options.rows)]
    with serve(World(firms, listed=[Listed(LISTED)])) as providers:
        settings = providers.environment | ({} if options.limited else {"KYB_RATE_LIMITS": NO_LIMITS})
        if options.against:
            return int(not beside(options.against.resolve(), firms, settings, options.turns))
        return int(not whole(firms, settings, providers))


if __name__ == "__main__":
    sys.exit(main())
