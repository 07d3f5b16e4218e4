"""Start-up beside another release's: `python -m tests.benchmarks.released CHECKOUT`.

`git worktree add CHECKOUT COMMIT` makes the checkout. Both use this environment's libraries, and take turns.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

HERE = Path(__file__).parents[2]
PACKAGES = ("layers/core", "cli", "console", "local")
COMMANDS = (("--help",), ("check", "Larkmere Bakery Ltd", "--country", "GB", "--demo"), ("demo",))
TURNS = 5


def seconds(checkout, *arguments, folder="."):
    ours = ("KYB_", "OPENAI_", "ANTHROPIC_", "PYTHON")
    environ = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environ["PYTHONPATH"] = os.pathsep.join(str(checkout / package) for package in PACKAGES)
    with tempfile.TemporaryDirectory() as home:
        started = time.monotonic()
        subprocess.run(
            [sys.executable, *arguments],
            cwd=checkout / folder,
            env=environ | {"KYB_HOME": home},
            capture_output=True,
            check=True,
        )
        return time.monotonic() - started


def compare(title, other, *arguments, folder="."):
    time_it = partial(seconds, folder=folder)
    # The first turn writes the bytecode.
    turns = [(time_it(HERE, *arguments), time_it(other, *arguments)) for _ in range(1 + TURNS)][1:]
    own, theirs = map(statistics.median, zip(*turns, strict=True))
    print(f"{title:24} {own:5.2f} s against {theirs:5.2f} s: {own / theirs:.2f}")


def main(other):
    for command in COMMANDS:
        compare(f"kyb {command[0]}", other, "-m", "kyb_cli", *command)
    for handler in sorted(other.glob("functions/*/app.py")):
        folder = handler.parent.relative_to(other)
        if (HERE / folder).is_dir():
            compare(f"import {folder.name}", other, "-c", "import app", folder=folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
