"""Cold imports and commands. After `make build`: `python -m tests.benchmarks.start_up`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from kyb_local.demo import World
from tests.packages.runtime import BUILD, LIBRARIES, PYTHON
from tests.support.acme import ACME, REQUEST
from tests.support.stack import Stack
from tests.support.world import inhabit

BASELINE = "import boto3, httpx; from aws_lambda_powertools import Logger; from pydantic import BaseModel"
NO_LIMITS = {"KYB_RATE_LIMITS": "companies_house=1000000/300,tavily=1000000/60"}


def import_s(statement, folder):
    program = f"import time; started = time.process_time(); {statement}; print(time.process_time() - started)"
    return float(
        subprocess.check_output([PYTHON, "-B", "-c", program], cwd=folder, env={"PYTHONPATH": LIBRARIES})
    )


def imports():
    """Each handler beside the baseline, turn about, so that both meet the same load."""
    ratios = {}
    for folder in sorted(BUILD.glob("*Function")):
        pairs = [(import_s("import app", folder), import_s(BASELINE, folder)) for _ in range(9)]
        own, baseline = map(min, zip(*pairs, strict=True))
        ratios[folder.name] = own / baseline
        print(f"  {folder.name:22} {own:.2f} s against {baseline:.2f} s: {own / baseline:.2f}")
    return max(ratio for name, ratio in ratios.items() if name != "ModelTurnFunction")


def command_s(environ, *arguments, times=5):
    own = {name: value for name, value in os.environ.items() if not name.startswith(("KYB_", "OPENAI_"))}

    def once():
        started, command = time.monotonic(), [Path(sys.executable).with_name("kyb"), *arguments]
        subprocess.run(command, env=own | environ, capture_output=True, check=True)
        return time.monotonic() - started

    return statistics.median(once() for _ in range(times))


def check_with_stored_runs(home, totals):
    seconds, stored = [], 0
    for total in totals:
        with Stack(home) as stack, inhabit(stack, World([ACME]), **NO_LIMITS) as providers:
            for _ in range(total - stored):
                stack.run(REQUEST)
            environ = providers.environment | NO_LIMITS | {"KYB_HOME": str(home)}
            seconds.append(command_s(environ, "check", ACME.name, "--country", "GB", "--fresh"))
        stored = total
        print(f"kyb check with {total} runs stored: {seconds[-1]:.2f} s")
    return seconds


def main():
    worst_import = imports()
    with tempfile.TemporaryDirectory() as folder:
        environ = {"KYB_HOME": f"{folder}/demo"}
        help_s, demo_s = command_s(environ, "--help"), command_s(environ, "demo", times=3)
        print(f"kyb --help: {help_s:.2f} s; kyb demo: {demo_s:.1f} s")
        few_s, many_s = check_with_stored_runs(Path(folder, "runs"), (100, 1000))
    return int(worst_import > 1.3 or help_s > 0.5 or demo_s > 20 or many_s > 1.25 * few_s)


if __name__ == "__main__":
    sys.exit(main())
