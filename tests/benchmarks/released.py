"""The commands' CPU time beside another release's: `python -m tests.benchmarks.released CHECKOUT [WORD...]`.

`git worktree add CHECKOUT COMMIT` makes the checkout. Both use this environment's libraries, and take turns,
each in a state folder that its own `kyb demo` has filled. The words choose among the commands.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from kyb_local.demo import DEMO_WORLD, serve

HERE = Path(__file__).parents[2]
PACKAGES = ("layers/core", "cli", "console", "local")
READING, CHECKING = 0.5, 0.65
TARGETS = {
    "cases --demo": READING,
    "show {run}": READING,
    "runs": READING,
    "calls {run}": READING,
    "customers list --demo": READING,
    "customers show {customer}": READING,
    "customers documents {customer}": READING,
    "proposals list": READING,
    "report --demo": READING,
    "monitor status": READING,
    "sources": READING,
    "check 'Larkmere Bakery Ltd' --country GB --fresh": CHECKING,
    "check 'Larkmere Bakery Ltd' --country GB --fresh --demo": CHECKING,
    "--help": None,
    "demo": None,
}
TURNS = 5


class Release:
    def __init__(self, checkout, home, settings):
        ours = ("KYB_", "OPENAI_", "ANTHROPIC_", "PYTHON")
        self._environ = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self._environ |= settings | {
            "KYB_HOME": home,
            "PYTHONPATH": os.pathsep.join(str(checkout / package) for package in PACKAGES),
        }
        self._run(["demo"])
        case = json.loads(self._run(["cases", "--demo", "--json"]))[0]
        self._ids = {"run": case["latest_run_id"], "customer": case["customer_id"]}

    def cpu_s(self, command):
        before = os.times()
        self._run(shlex.split(command.format(**self._ids)))
        after = os.times()
        return after.children_user + after.children_system - before.children_user - before.children_system

    def _run(self, arguments):
        command = [sys.executable, "-m", "kyb_cli", *arguments]
        return subprocess.run(command, env=self._environ, capture_output=True, check=True).stdout


def main(checkout, *words):
    chosen = [command for command in TARGETS if not words or command.split()[0] in words]
    missed = False
    with serve(DEMO_WORLD) as providers, tempfile.TemporaryDirectory() as folder:
        own = Release(HERE, f"{folder}/own", providers.environment)
        other = Release(Path(checkout).resolve(), f"{folder}/other", providers.environment)
        for command in chosen:
            # The first turn writes the bytecode, and fetches the list.
            turns = [(own.cpu_s(command), other.cpu_s(command)) for _ in range(1 + TURNS)][1:]
            own_s, other_s = map(statistics.median, zip(*turns, strict=True))
            ratio, target = own_s / other_s, TARGETS[command]
            missed |= target is not None and ratio > target
            print(f"{command:56} {own_s:5.2f} s against {other_s:5.2f} s: {ratio:.2f} (target {target})")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
