"""The API's and the event's contracts."""

import json
from pathlib import Path

import pytest

from kyb.api.openapi import openapi
from kyb_local.demo import World
from tests.support.acme import ACME, REQUEST
from tests.support.world import inhabit

ROOT = Path(__file__).parents[2]


def finished(stack):
    return [event for event in stack.emitted if event["detail-type"] == "Run Finished"]


def test_the_published_description_is_current():
    assert json.loads((ROOT / "docs" / "openapi.json").read_text()) == openapi(), "Run: make openapi"


def test_one_key_gives_one_run_by_either_way_in_and_another_body_is_a_conflict(stack):
    first = stack.api.post("/v1/runs", json=REQUEST, headers={"Idempotency-Key": "k"})
    assert (first.status_code, first.headers["Location"]) == (202, f"/v1/runs/{first.json()['run_id']}")
    stack.workflow.wait()
    assert stack.api.post("/v1/runs", json=REQUEST | {"idempotency_key": "k"}).json() == first.json()
    assert stack.put_event(REQUEST | {"idempotency_key": "k"})

    other = stack.api.post("/v1/runs", json=REQUEST | {"name": "Other"}, headers={"Idempotency-Key": "k"})
    assert (other.status_code, len(list(stack.client.runs())), len(finished(stack))) == (409, 1, 1)


def test_an_event_delivered_twice_gives_one_run_and_its_announcement(stack):
    with inhabit(stack, World([ACME])):
        assert all(stack.put_event(REQUEST | {"reference": "c-1"}, "event-1") for _ in range(2))
        stack.workflow.wait()
    [run], [event] = stack.client.runs(), finished(stack)
    assert (event["source"], event["detail-type"]) == ("kyb", "Run Finished")
    assert event["detail"] == {
        "run_id": run.run_id,
        "customer_id": stack.client.customer("c-1").customer_id,
        "reference": "c-1",
        "status": "completed",
        "outcome": "clear",
        "risk": "low",
        "review_required": False,
    }


def test_a_bad_message_fails_alone(stack):
    [good] = json.loads((ROOT / "tests" / "events" / "intake.json").read_text())["Records"]
    bodies = {"no-json": "{", "no-name": json.dumps({"id": "1", "detail": {"country": "GB"}})}
    records = [good | {"messageId": name, "body": body} for name, body in bodies.items()]
    reply = stack.invoke("intake", {"Records": [*records, good]})
    assert [it["itemIdentifier"] for it in reply["batchItemFailures"]] == list(bodies)
    assert len(list(stack.client.runs())) == 1


@pytest.mark.parametrize(
    ("function", "reply"),
    [("api", {"statusCode": 202}), ("close", {"closed": 0}), ("refresh_lists", {"failed": []})],
)
def test_the_sample_events_are_accepted(stack, function, reply):
    event = json.loads((ROOT / "tests" / "events" / f"{function}.json").read_text())
    assert stack.invoke(function, event).items() >= reply.items()


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "named"),
    [
        ("POST", "/v1/runs", "{", 400, "JSON"),
        ("POST", "/v1/runs", "[" * 50_000, 400, "JSON"),
        ("POST", "/v1/runs", " " * 70_000, 413, "65536 bytes"),
        ("POST", "/v1/runs", json.dumps(REQUEST | {"name": "x" * 501}), 400, "name: "),
        ("POST", "/v1/runs", json.dumps(REQUEST | {"colour": 1}), 400, "colour: unknown field"),
        (
            "POST",
            "/v1/runs",
            json.dumps(REQUEST | {"people": [{"name": "A", "pct": 101}]}),
            400,
            "people.0.pct",
        ),
        ("GET", "/v1/runs?limit=0", "", 400, "limit"),
        ("GET", "/v1/runs?cursor=x", "", 400, "cursor"),
        ("GET", "/v1/runs/r-absent", "", 404, "no run"),
        ("GET", "/v1/absent", "", 404, "no such route"),
        ("DELETE", "/v1/runs", "", 405, "GET"),
    ],
    ids=range(11),
)
def test_a_bad_call_gets_a_problem_that_names_the_cause(stack, method, path, body, status, named):
    reply = stack.api.request(method, path, content=body)
    assert (reply.status_code, reply.headers["Content-Type"]) == (status, "application/problem+json")
    assert (reply.json()["status"], named in reply.json()["detail"]) == (status, True)


def test_runs_and_calls_page_by_cursor(stack):
    def paged(path, *lists):
        rows, params = [], {"limit": 2}
        while params.get("cursor", "first"):
            page = stack.api.get(path, params=params).json()
            rows += [row for name in lists for row in page[name]]
            params["cursor"] = page["next_cursor"]
        return rows

    with inhabit(stack, World([ACME])):
        ids = [stack.run(REQUEST).run_id for _ in range(3)]
    assert [row["run_id"] for row in paged("/v1/runs", "runs")] == ids[::-1]
    whole = stack.api.get(f"/v1/runs/{ids[0]}/calls").json()
    logs = ("provider_calls", "tool_calls")
    assert paged(f"/v1/runs/{ids[0]}/calls", *logs) == [row for name in logs for row in whole[name]]


def test_no_key_is_stored_even_when_a_provider_echoes_it(stack):
    with inhabit(stack, World([ACME])) as providers:
        key = providers.environment["KYB_TAVILY_API_KEY"]
        providers.override("tavily", 401, f"Unknown key {key}")
        stack.run(REQUEST)
    stored = b"".join(file.read_bytes() for file in stack.home.rglob("*") if file.is_file())
    assert (b"Unknown key" in stored, b"demo-key" in stored) == (True, False)
