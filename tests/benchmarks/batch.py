"""Time and memory of `kyb batch` on loopback sources: `python -m tests.benchmarks.batch [--limited]`.

With `--limited`, the sources' published rate limits stay in force, and the time is mostly spent waiting.
"""

import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from kyb_local.demo import Firm, Listed, Person, Stake, World, serve

ROWS = 200
MAX_SECONDS = 360
MAX_MEGABYTES = 600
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


def main():
    firms = [firm(n) for n in range(ROWS)]
    limits = {} if "--limited" in sys.argv else {"KYB_RATE_LIMITS": NO_LIMITS}
    with serve(World(firms, listed=[Listed(LISTED)])) as providers, tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.csv"), Path(folder, "out.csv")
        with source.open("w", newline="") as file:
            # Every other row has no number, and is found by its name.
            rows = ([it.name, "GB", it.number if n % 2 else ""] for n, it in enumerate(firms))
            csv.writer(file).writerows([["name", "country", "number"], *rows])
        own = {name: value for name, value in os.environ.items() if not name.startswith(("KYB_", "OPENAI_"))}
        environ = own | providers.environment | limits | {"KYB_HOME": folder}

        def batch():
            started = time.monotonic()
            command = [Path(sys.executable).with_name("kyb"), "batch", source, "--out", out, "--json"]
            done = subprocess.run(command, env=environ, stdout=subprocess.PIPE, check=True)
            return json.loads(done.stdout), time.monotonic() - started

        summary, seconds = batch()
        usage, calls = resource.getrusage(resource.RUSAGE_CHILDREN), len(providers.requests)
        again, seconds_again = batch()
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"{ROWS} rows: {seconds:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} CPU s, {megabytes:.0f} MB")
    print(f"outcomes {summary['outcomes']}; load average {os.getloadavg()[1]:.1f}")
    print(f"calls: {calls} made, {sum(it['calls'] for it in summary['calls'])} estimated")
    print(f"again: {again['reused']} reused in {seconds_again:.1f} s")
    right = summary["outcomes"] == {"clear": ROWS - ROWS // 50, "review": ROWS // 50}
    return int(not right or seconds > MAX_SECONDS or megabytes > MAX_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
