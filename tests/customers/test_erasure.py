"""Retention and erasure, through the whole stack."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import count

import boto3
import pytest
from moto import mock_aws

from kyb.api.client import path
from kyb.api.documents import attach_file
from kyb.domain.customer.acts.erasure import obstacle
from kyb.domain.customer.state import Customer
from kyb.domain.errors import AwaitsSecondPerson, Conflict, Forbidden, KybError, NoSuchRecord
from kyb.domain.run.policy import Retention
from kyb.storage import aws as clients
from kyb.storage import shared
from kyb.storage.wipe import wipe_bodies
from kyb_local.calls import aws_error
from kyb_local.demo import Firm, Person, Stake, World
from kyb_local.demo.world import Post
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.people import signed_in
from tests.support.stack import Stack
from tests.support.world import inhabit

PARENT = Firm("YARROWBY HOLDINGS LTD", "99000002", officers=[Person("Ines Parrowick")], owners=[Stake(ADA)])
GROUP = replace(ACME, owners=[Stake(PARENT)], posts=[Post(Person("Olaf Gonewick"), left_days_ago=2000)])
NAMES = ("acme", "quillon", "yarrowby", "parrowick", "gonewick", "declarrow", "99000001")
WHY = {"reason": "Because."}


@pytest.fixture
def policy(tmp_path):
    def settings(text=""):
        (tmp_path / "policy.toml").write_text(f"[retention]\nyears = 0\n{text}")
        return {"KYB_POLICY": str(tmp_path / "policy.toml")}

    return settings


def post(client, reference, route, **body):
    return client.post(path("customers", reference, *route.split("/")), **WHY | body)


def closed(stack, reference):
    stack.run({"name": f"{reference} Ltd", "country": "GB", "reference": reference})
    return post(stack.client, reference, "closure")["customer_id"]


def names_in(folder):
    stored = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file()).lower()
    return [name for name in NAMES if name.encode() in stored]


def breaking_at(limit):
    writes = count()

    def around(call, proceed):
        is_write = call.caller == "retention" and call.operation.startswith(("Put", "Delete"))
        if is_write and next(writes) >= limit:
            raise aws_error("InternalServerError")
        return proceed()

    return around


def test_an_erasure_that_keeps_being_interrupted_leaves_no_byte_of_any_name(tmp_path, policy):
    settings = policy() | {"KYB_SOURCES": "companies_house"}
    request, home = REQUEST | {"reference": "acme-1", "idempotency_key": "once"}, tmp_path / "home"
    with Stack(home, lists_dir=tmp_path / "lists") as stack, inhabit(stack, World([GROUP])) as providers:
        # With no secret nothing is posted, so the events that hold the reference stay queued.
        webhook = {"KYB_WEBHOOK_URL": providers.environment["KYB_COMPANIES_HOUSE_URL"]}
        stack.configure(providers.environment | settings | webhook)
        client = stack.client
        first = stack.run(request | {"people": [{"name": "Dora Declarrow"}]})
        stack.run(REQUEST | {"reference": "acme-1", "people": [{"name": ADA.name}]})
        stack.run({"name": "Bramlow Tools Ltd", "country": "GB", "reference": "kept"})
        digest = client.export(first.run_id, "html")[0].digest
        document = attach_file(client, "acme-1", "quillon.txt", b"Ada Quillon owns Acme.")
        post(client, "acme-1", "closure", reason="Ada Quillon has retired.")
        for person in ("Quillon, Ada", "Ines Parrowick", "Olaf Gonewick", "Dora Declarrow"):
            assert [each.reference for each in client.customers(person=person)] == ["acme-1"], person
        assert names_in(home) == list(NAMES)
        # A long reply is cached compressed, where no search of the bytes would see it.
        call = client.calls(first.run_id).provider_calls[0]
        shared.cache_reply("elsewhere", call.model_copy(update={"response": ADA.name * 50_000}))
        assert shared.cached_reply("elsewhere", call.fingerprint)

        for limit in count(0, 9):
            stack.around = breaking_at(limit)
            with suppress(KybError):
                post(client, "acme-1", "erasure", reason="Ada QUILLON's request about Acme, ticket 7.")
                break
            assert client.customer("acme-1").name == ""
            assert limit < 300
        assert limit > 30
        assert names_in(home) == []

        customer = client.customer("acme-1")
        tombstone = customer.timeline[-1]
        assert (customer.status, len(tombstone.results)) == ("erased", 2)
        assert (tombstone.exports, tombstone.documents) == ((digest,), (document.sha256,))
        assert tombstone.reason == "[erased]'s request about [erased], ticket 7."
        assert shared.cached_reply("elsewhere", call.fingerprint) is None
        assert stack.queues.bodies("WebhookQueue") or stack.queues.bodies("WebhookDeadLetters")
        assert [run.reference for run in client.runs()] == ["kept"]
        assert [case.reference for case in client.cases(state="all")] == ["kept"]
        with pytest.raises(NoSuchRecord, match="was erased"):
            client.result(first.run_id)
        with pytest.raises(Conflict, match="erased"):
            post(client, "acme-1", "hold")

        assert stack.put_event(request)
        assert stack.workflow.wait(300)
        assert client.customer("acme-1") == customer
        again = stack.run(request)
        assert (again.request.people, client.customer("acme-1").run_ids) == ((), (again.run_id,))
        assert not stack.denied


def test_erasure_takes_an_approver_and_a_second_person_and_yields_to_a_later_hold(stack, policy):
    stack.configure(policy())
    closed(stack, "one")
    ann, eve = signed_in(stack, "ann", "analyst"), signed_in(stack, "eve", "approver")
    with pytest.raises(AwaitsSecondPerson, match="proposal 3"):
        post(ann, "one", "erasure")
    with pytest.raises(Forbidden, match="someone else"):
        post(ann, "one", "erasure", reason="Again.")
    post(ann, "one", "hold", reason="A lawsuit.")
    with pytest.raises(Conflict, match=r"legal hold since 20.*A lawsuit"):
        post(eve, "one", "proposals/3/confirmation")
    post(eve, "one", "hold", release=True)
    tombstone = post(eve, "one", "proposals/3/confirmation")["timeline"][-1]
    assert (tombstone["kind"], tombstone["proposed_by_name"], tombstone["by_name"]) == (
        "erasure",
        "ann",
        "eve",
    )


def test_the_schedule_lists_what_is_past_retention_and_erases_only_if_the_policy_says_so(stack, policy):
    due, held = closed(stack, "due"), closed(stack, "held")
    post(stack.client, "held", "hold")
    assert stack.invoke("retention", {}) == {"erased": 0, "left": 0}
    stack.configure(policy())
    assert stack.invoke("retention", {}) == {"erased": 0, "left": 2}
    assert stack.emitted[-1]["detail"] == {"customers": 2, "customer_ids": [due, held]}
    stack.configure(policy('erase = "automatic"\n[four_eyes]\nalways = ["erase"]'))
    assert stack.invoke("retention", {}) == {"erased": 1, "left": 1}
    assert [each["reference"] for each in stack.client.get("/v1/retention")["customers"]] == ["held"]


def test_the_command_exits_1_with_the_ground_and_the_date(kyb):
    assert kyb("check", "Acme Ltd", "--country", "GB", "--reference", "one").code == 0
    until = kyb("customers", "close", "one", "--reason", "Left.", "--json").json["retain_until"]
    refused = kyb("customers", "erase", "one", "--reason", "Asked.")
    assert refused.code == 1
    assert f"retention lasts until {until}" in refused.err


@pytest.mark.parametrize(
    ("status", "ended_on", "ground"),
    [
        ("active", None, "has not ended.*2036-02-28"),
        ("closed", date(2026, 3, 1), "until 2031-03-01"),
        ("rejected", date(2026, 3, 1), "until 2031-03-01"),
        ("closed", date(2026, 2, 28), None),
        ("rejected", date(2024, 2, 29), None),
    ],
)
def test_retention_runs_from_the_end_of_the_relationship(status, ended_on, ground):
    customer = Customer(customer_id="c-1", status=status, ended_on=ended_on)
    found = obstacle(customer, Retention(), date(2031, 2, 28))
    assert re.search(ground, found) if ground else found is None


def test_a_versioned_bucket_keeps_no_version_and_no_delete_marker(monkeypatch):
    with mock_aws():
        s3 = boto3.client("s3")
        monkeypatch.setattr(clients, "s3", lambda: s3)
        monkeypatch.setenv("KYB_BODIES_BUCKET", "bodies")
        s3.create_bucket(Bucket="bodies")
        s3.put_bucket_versioning(Bucket="bodies", VersioningConfiguration={"Status": "Enabled"})
        for key in ("runs/a/1", "runs/a/1", "runs/a/2", "runs/ab/1"):
            s3.put_object(Bucket="bodies", Key=key, Body=b"name")
        s3.delete_object(Bucket="bodies", Key="runs/a/2")
        wipe_bodies("runs/a/")
        left = s3.list_object_versions(Bucket="bodies")
    assert ([each["Key"] for each in left["Versions"]], left.get("DeleteMarkers")) == (["runs/ab/1"], None)
