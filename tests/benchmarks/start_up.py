"""Cold imports and commands. After `make build`: `python -m tests.benchmarks.start_up`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.packages.runtime import BUILD, LIBRARIES, PYTHON

BASELINE = "import boto3, httpx; from aws_lambda_powertools import Logger; from pydantic import BaseModel"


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


def main():
    worst_import = imports()
    with tempfile.TemporaryDirectory() as folder:
        environ = {"KYB_HOME": f"{folder}/demo"}
        help_s, demo_s = command_s(environ, "--help"), command_s(environ, "demo", times=3)
        print(f"kyb --help: {help_s:.2f} s; kyb demo: {demo_s:.1f} s")
    return int(worst_import > 1.3 or help_s > 0.5 or demo_s > 20)


if __name__ == "__main__":
    sys.exit(main())
