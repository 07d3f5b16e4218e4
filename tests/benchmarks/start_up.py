"""Cold imports and commands. After `make build`: `python -m tests.benchmarks.start_up`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from kyb.api.documents import attach_file
from kyb_cli.monitoring import follow_pass
from kyb_local.demo import DEMO_REQUESTS, DEMO_WORLD, serve
from tests.packages.runtime import BUILD, LIBRARIES, PYTHON, BuiltStack
from tests.support.documents import as_docx
from tests.support.model import answer, calls, serve_model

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


def first_invocations(home):
    """Each process's CPU from its start to its first reply, which shows what an import only put off."""
    with (
        serve(DEMO_WORLD) as providers,
        serve_model([calls(("web_search", {"query": "news"})), answer()]) as model,
        BuiltStack(home, providers.environment | model.environment, subprocess.DEVNULL) as stack,
    ):
        stack.invoke("refresh_lists", {})
        stack.invoke("probe", {"sources": ["tavily"]})
        for request in DEMO_REQUESTS:
            stack.run(request)
        attach_file(stack.client, "demo-clean", "a.docx", as_docx("Shareholder | Percent\nAda Quill | 100%"))
        stack.put_event({"name": "Brumelle", "country": "FR", "number": "999000011"})
        stack.workflow.wait(60)
        follow_pass(stack.client, stack.client.post("/v1/monitoring/passes")["pass_id"])
        stack.invoke("retention", {})
        stack.workflow.wait(60)
    return {name: sandbox.cold_cpu_s for name, sandbox in sorted(stack.sandboxes.items())}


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
        for name, cpu_s in first_invocations(Path(folder)).items():
            print(f"  {name:22} {cpu_s:.2f} s to its first reply")
        environ = {"KYB_HOME": f"{folder}/demo"}
        help_s, demo_s = command_s(environ, "--help"), command_s(environ, "demo", times=3)
        print(f"kyb --help: {help_s:.2f} s; kyb demo: {demo_s:.1f} s")
    return int(worst_import > 1.5 or help_s > 0.5 or demo_s > 20)


if __name__ == "__main__":
    sys.exit(main())
