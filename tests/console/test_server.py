"""`kyb serve` over plain HTTP."""

import hashlib
import re
import subprocess
import sys

import httpx
import pytest

from kyb_console.server import listen

CLEAN = {"name": "Larkmere Bakery Ltd", "country": "GB"}


def test_the_command_serves_until_it_is_stopped():
    command = [sys.executable, "-m", "kyb_cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            assert "Queue" in httpx.get(address).text
        finally:
            server.terminate()
        assert "Traceback" not in server.communicate()[1]


def test_a_port_in_use_is_named(kyb):
    with listen(0) as taken:
        finished = kyb("serve", "--port", taken.getsockname()[1])
    assert (finished.code, "is in use" in finished.err) == (2, True)


def test_a_program_can_use_the_api_and_fetch_an_export(console, stack):
    started = httpx.post(f"{console}/v1/runs", json=CLEAN, headers={"Idempotency-Key": "k"})
    stack.workflow.wait()
    run = console + started.headers["Location"]
    assert httpx.get(run).json()["assessment"]["outcome"] == "clear"
    assert httpx.post(f"{console}/v1/runs", json=CLEAN | {"idempotency_key": "k"}).json() == started.json()

    made = httpx.post(f"{run}/exports", json={"format": "html"}).json()
    assert hashlib.sha256(httpx.get(made["url"]).content).hexdigest() == made["digest"]
    assert httpx.get(made["url"] + "x").status_code == 404


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://stranger.example"}, {"Sec-Fetch-Site": "same-site"}, {"Host": "stranger.example"}],
)
def test_other_origins_are_refused(console, headers):
    assert httpx.post(f"{console}/v1/runs", json=CLEAN, headers=headers).status_code == 403
    assert httpx.get(f"{console}/v1/runs", headers=headers).status_code == 403


def test_a_refused_decision_keeps_what_was_typed(console, stack):
    sent = {"decision": "approve", "reason": "A long explanation.", "result_hash": "0" * 64}
    refused = httpx.post(f"{console}/runs/{stack.run(CLEAN).run_id}/decisions", data=sent)
    assert (refused.status_code, sent["reason"] in refused.text) == (409, True)


def test_every_raw_reply_is_served_as_text(console, stack):
    run_id = stack.run(CLEAN).run_id
    link = re.search(r'href="([^"]+)">Open as text', httpx.get(f"{console}/runs/{run_id}").text)[1]
    reply = httpx.get(console + link)
    assert reply.text == stack.calls(run_id).provider_calls[0].response
    assert reply.headers["Content-Type"].startswith("text/plain")
    assert httpx.get(f"{console}/runs/{run_id}/replies/vies/{64 * '0'}/1").status_code == 404


def test_a_real_run_does_not_continue_in_the_demo_world(open_console, stack):
    customer_id = stack.run(CLEAN).customer_id
    with open_console(demo_names=("Any",)) as console:
        refused = httpx.post(f"{console}/customers/{customer_id}/runs", data={"form_key": "1"})
    assert (refused.status_code, "not from the demo" in refused.text) == (409, True)


def test_the_sources_and_an_unknown_run_have_pages(console):
    assert "Companies House" in httpx.get(f"{console}/sources").text
    assert httpx.get(f"{console}/runs/r-absent").status_code == 404
