"""Runs whose execution never reaches its end."""

import os
import select
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest

from kyb.domain.errors import KybError
from kyb_local.calls import aws_error
from kyb_local.demo import World, serve
from kyb_local.workflow import Workflow
from tests.support.acme import ACME, REQUEST
from tests.support.results import checks, codes
from tests.support.world import inhabit

KYB = [sys.executable, "-m", "kyb_cli"]


def failing(operation, code="ThrottlingException"):
    def around(call, proceed):
        if call.operation == operation:
            raise aws_error(code)
        return proceed()

    return around


def assert_closed_as_failed(stack, run_id):
    result = stack.client.result(run_id)
    assert (result.status, result.assessment.outcome) == ("failed", "review")
    finished = [event["detail"] for event in stack.emitted if event["detail-type"] == "Run Finished"]
    assert [detail["status"] for detail in finished] == ["failed"]


def test_an_aborted_execution_is_closed_by_its_status_event_and_the_sweep_leaves_a_live_one(stack):
    reached, released = threading.Event(), threading.Event()

    def held(call, proceed):
        if call.operation == "identify":
            reached.set()
            released.wait()
        return proceed()

    stack.around = held
    run_id = stack.client.start(REQUEST)
    reached.wait()
    assert stack.invoke("close", {"older_than_s": 0}) == {"closed": 0}
    stack.workflow.abort()
    released.set()
    assert_closed_as_failed(stack, run_id)


def test_a_run_that_was_stored_but_never_started_is_swept_once(stack):
    stack.around = failing("StartExecution")
    with pytest.raises(KybError, match="try it again"):
        stack.client.start(REQUEST)

    assert [stack.invoke("close", {"older_than_s": age})["closed"] for age in (300, 0, 0)] == [0, 1, 0]
    assert_closed_as_failed(stack, next(stack.client.runs()).run_id)


@pytest.mark.parametrize("operation", ["DescribeParameters", "GetParameter"])
def test_a_broken_key_store_is_not_a_missing_key_and_names_are_still_screened(stack, operation):
    with inhabit(stack, World([ACME])) as providers:
        stack.around = failing(operation, "InternalServerError")
        result = stack.run(REQUEST)
    assert (checks(result)["registration"], "run_failed" in codes(result)) == ("inconclusive", True)
    assert result.screening.names_screened == 1
    assert {request.source for request in providers.requests} == {"ofac_sdn"}


def test_killing_a_command_harms_no_earlier_run_and_its_own_is_closed(kyb, monkeypatch):
    check = ["check", ACME.name, "--country", "GB", "--json"]
    with serve(World([ACME])) as providers:
        for name, value in providers.environment.items():
            monkeypatch.setenv(name, value)
        earlier = kyb(*check).json
        providers.requests.clear()
        providers.delay_s = 0.5
        with subprocess.Popen([*KYB, *check, "--fresh"]) as command:
            while not providers.requests and command.poll() is None:
                time.sleep(0.01)
            command.kill()

    assert [run["status"] for run in kyb("runs", "--json").json] == ["failed", "completed"]
    assert kyb("show", earlier["run_id"], "--json").json == earlier


def test_a_killed_command_is_closed_while_a_console_stays_open(stack):
    with serve(World([ACME])) as providers:
        environ = (
            dict(os.environ)
            | providers.environment
            | {"KYB_HOME": str(stack.home), "KYB_SOURCES": "companies_house"}
        )
        providers.delay_s = 2
        with subprocess.Popen([*KYB, "check", ACME.name, "--country", "GB"], env=environ) as command:
            while not providers.requests and command.poll() is None:
                time.sleep(0.01)
            stack.workflow.end_abandoned()
            assert stack.invoke("close", {"older_than_s": 0}) == {"closed": 0}
            command.kill()
    stack.keep_time()
    assert stack.client.wait(next(stack.client.runs()).run_id).status == "failed"


def test_a_full_disk_stops_a_command_with_the_cause_and_the_next_closes_its_run(kyb, monkeypatch):
    start = Workflow._start

    def start_and_fill_the_disk(workflow, *execution):
        with workflow._database.writing() as db:
            db.execute("PRAGMA max_page_count = 1")
        start(workflow, *execution)

    with serve(World([replace(ACME, profile={"notes": "x" * 20_000})])) as providers:
        for name, value in providers.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(Workflow, "_start", start_and_fill_the_disk)
        stopped = kyb("check", ACME.name, "--country", "GB")
    assert (stopped.code, "disk is full" in stopped.err) == (1, True)
    assert [run["status"] for run in kyb("runs", "--json").json] == ["failed"]


def test_a_list_download_that_hangs_holds_up_neither_the_console_nor_its_stop(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}/un.xml"
        environ = dict(os.environ) | {"KYB_HOME": str(tmp_path), "KYB_SOURCES": "un", "KYB_UN_URL": address}
        with subprocess.Popen([*KYB, "serve", "--port", "0"], env=environ, stdout=subprocess.PIPE) as console:
            try:
                assert select.select([console.stdout], [], [], 60)[0]
                assert console.stdout.readline().startswith(b"Console")
                console.terminate()
                console.wait(30)
            finally:
                console.kill()


def test_two_commands_at_once_lose_nothing(kyb):
    command = [*KYB, "check", "--country", "GB", "--json"]
    started = [subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in ("One", "Two")]
    assert [each.wait() for each in started] == [0, 0]
    stored = {(run["name"], run["status"]) for run in kyb("runs", "--json").json}
    assert stored == {("One", "completed"), ("Two", "completed")}
