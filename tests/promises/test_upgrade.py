"""The first release's runs become customers. A deployed stack differs only in that nobody waits for it."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from kyb.domain.errors import KybError
from kyb_local.calls import aws_error
from kyb_local.demo import DEMO_WORLD
from tests.support.results import codes
from tests.support.stack import Stack
from tests.support.world import inhabit

STANDING = {
    "demo-clean": ("active", None),
    "demo-namesakes": ("active", None),
    "demo-dissolved": ("rejected", None),
    "demo-adverse-news": ("applicant", "escalated"),
    "demo-blocked-by-owners": ("applicant", "open"),
    "demo-false-hit": ("applicant", "open"),
    "demo-hostile-record": ("applicant", "open"),
    "demo-jersey-chain": ("applicant", "open"),
}
# It dies between an entry of a timeline and the index rows that follow from it.
KILLED = """
import os, signal, sys
from pathlib import Path
from tests.support.stack import Stack
entries = []
def around(call, proceed):
    answer = proceed()
    if call.operation == "PutItem" and call.params["Item"]["sk"]["S"].startswith("timeline#"):
        entries.append(call)
        if len(entries) == 10:
            os.kill(os.getpid(), signal.SIGKILL)
    return answer
stack = Stack(Path(sys.argv[1]))
stack.around = around
stack.__enter__()
"""


class Deployed(Stack):
    def _upgrade(self):
        """The test invokes the function, as the schedule would."""


def released_home(folder):
    with zipfile.ZipFile(Path(__file__).parent / "9c1d9fa/state.zip") as archive:
        archive.extractall(folder)
    return folder / "home"


def stored(home, *tables):
    with closing(sqlite3.connect(home / "kyb.sqlite")) as db:
        return {row for table in tables for row in db.execute(f"SELECT * FROM {table}")}


def everything(home):
    """Monitoring's rows say when they were written."""
    rows = stored(home, "RunsTable", "CustomersTable", "BodiesBucket")
    when = r"20\d\d-[-\dT:.]+Z|written#[-\d]+"
    return {re.sub(when, "", row[0]) if re.search('"watch"|"written#', row[0]) else row for row in rows}


def standing(stack):
    states = {case.reference: case.state for case in stack.client.cases(demo="show")}
    customers = stack.client.customers(demo="show")
    return {each.reference: (each.status, states.get(each.reference)) for each in customers}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """All that is stored after an upgrade that nothing disturbed."""
    home = released_home(tmp_path_factory.mktemp("released"))
    before = stored(home, "RunsTable", "BodiesBucket")
    with Stack(home) as stack:
        assert standing(stack) == STANDING
        kinds = [entry.kind for entry in stack.client.customer("demo-namesakes").timeline]
        assert kinds == ["run", "choice", "run"]
    assert (list(stack.emitted), stack.denied) == ([], set())
    assert before < everything(home)
    return everything(home)


@pytest.mark.skipif(os.name != "posix", reason="Needs SIGKILL")
def test_a_killed_upgrade_ends_as_an_undisturbed_one_does(tmp_path, upgraded):
    home = released_home(tmp_path)
    killed = subprocess.run([sys.executable, "-c", KILLED, home], cwd=Path(__file__).parents[2])
    assert killed.returncode == -signal.SIGKILL
    assert everything(home) != upgraded
    with Stack(home) as stack:
        assert not stack.emitted
    assert everything(home) == upgraded


def test_a_check_waits_for_the_upgrade_and_meets_the_old_rejection(tmp_path):
    request = {"name": "Fenwhistle Print Ltd", "country": "GB", "reference": "another"}
    stack = Deployed(released_home(tmp_path), lists_dir=tmp_path / "lists")
    # The old rejection is of an invented company, which a real one never meets.
    stack.is_demo = True
    with stack, inhabit(stack, DEMO_WORLD):
        run_id = stack.client.start(request)
        with pytest.raises(KybError, match="upgrading its stored runs"):
            next(stack.client.cases())
        assert not stack.workflow.wait(0.5)
        assert stack.client.result(run_id).status == "queued"
        assert stack.invoke("upgrade", {})["done"]
        assert stack.workflow.wait(300)
        assert "previously_rejected" in codes(stack.client.result(run_id))


def test_a_throttle_leaves_no_run_out_and_a_damaged_run_leaves_out_only_itself(tmp_path):
    def throttled(call, proceed):
        if call.operation == "GetItem":
            raise aws_error("ThrottlingException")
        return proceed()

    home = released_home(tmp_path)
    with closing(sqlite3.connect(home / "kyb.sqlite")) as db, db:
        clean_result = "json_extract(item, '$.sk.S') = 'result#' AND item LIKE '%demo-clean%'"
        db.execute(f"UPDATE RunsTable SET item = json_set(item, '$.body.S', '{{') WHERE {clean_result}")
    stack, notices = Stack(home), []
    stack.around = throttled
    with pytest.raises(KybError, match="Cannot upgrade"), stack:
        pass
    stack = Stack(home)
    stack.notify = notices.append
    with stack:
        assert standing(stack).keys() == STANDING.keys() - {"demo-clean"}
        assert next(stack.client.runs("demo-clean")).run_id in notices[-1]
