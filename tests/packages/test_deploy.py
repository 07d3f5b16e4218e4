"""The last release is deployed, updated in place, and used from the bus to an erasure: `make test-deploy`.

It is one test, because each step builds on the one before.
"""

import json
import os
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import boto3
import httpx
import pytest
from PIL import Image
from standardwebhooks import Webhook

from kyb.api.client import Client, path
from kyb.api.documents import attach_file
from kyb.domain.errors import KybError
from kyb_cli.deployed import Resources, open_api, store_key
from kyb_local.demo import DEMO_REQUESTS, DEMO_WORLD, Firm, Listed, Person, serve
from tests.packages import emulator
from tests.packages.emulator import ROOT, STACK, eventually
from tests.promises.test_book import standing
from tests.support.analysts import reader
from tests.support.documents import as_pdf, pdf
from tests.support.model import KEY, Reply, answer, calls, is_reading, reading, serve_model
from tests.support.receiver import SECRET

OWNER = Person("Isolde Harrowgast", "1971-05", "German")
FIRM = Firm("QUILLMARSCH FÄHREN GMBH", "HRB 990031", country="DE", officers=[OWNER])
REFERENCE = "FERRY/1"
HOLDERS = f"Shareholders\nName | Shares | Percent\n{OWNER.name} | 600 | 60%\nTobias Wrenlow | 400 | 40%"
LISTED_NAME = "Anton Kessimer"
WORLD = replace(DEMO_WORLD, firms=[*DEMO_WORLD.firms, FIRM])
POLICY = "retention.years = 0\ndocuments.model = true\nanalyst.brief_new_cases = true\n"
OLD_STATUSES = {
    "demo-clean": "active",
    "demo-dissolved": "rejected",
    "demo-jersey-chain": "active",
    "demo-false-hit": "applicant",
}


def script(request):
    if is_reading(request):
        return reading()
    if not request.body.get("tools"):
        sighting = {"name": LISTED_NAME, "holding": "", "picture": 1}
        return Reply(text=json.dumps({"parties": [sighting]}))
    if "list_concerns" in json.dumps(request.body["tools"]):
        return reader(request)
    return answer() if request.turn else calls(("web_search", {"query": "news"}))


@dataclass
class Trial:
    run_command: Any
    providers: Any
    model: Any
    receiver: Any
    folder: Path
    before: Any = None
    """Each customer as the release gave it."""

    @property
    def parameters(self):
        served = self.providers.environment
        return {
            "Sources": served["KYB_SOURCES"],
            "CompaniesHouseUrl": served["KYB_COMPANIES_HOUSE_URL"],
            "OpenCorporatesUrl": served["KYB_OPENCORPORATES_URL"],
            "TavilyUrl": served["KYB_TAVILY_URL"],
            "OfacSdnUrl": served["KYB_OFAC_SDN_URL"],
            "ModelUrl": self.model.environment["OPENAI_BASE_URL"],
            "Model": self.model.environment["KYB_MODEL"],
            "WebhookUrl": self.receiver.environment["KYB_WEBHOOK_URL"],
        }

    @cached_property
    def client(self):
        return Client(open_api(STACK))

    def kyb(self, *arguments):
        return self.run_command(*arguments, "--stack", STACK, "--json").json

    def customer(self, reference=REFERENCE):
        return self.client.get(path("customers", reference))

    def open_case(self, reference=REFERENCE):
        return next((case for case in self.customer(reference)["cases"] if case["state"] == "open"), None)

    def file(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def events(self):
        """What the webhook got. A receiver's own check would refuse those that are minutes old by now."""
        posts = list(self.receiver.posts)
        for _, headers, body in posts:
            sent_at = datetime.fromtimestamp(int(headers["webhook-timestamp"]), UTC)
            signature = Webhook(SECRET).sign(headers["webhook-id"], sent_at, body.decode())
            assert headers["webhook-signature"] == signature
        return [json.loads(body) for _, _, body in posts]

    def posted(self, kind, reference=REFERENCE):
        events = self.events()
        return [it["data"] for it in events if (it["type"], it["data"].get("reference")) == (kind, reference)]


def deploy_the_release(trial):
    emulator.deploy(ROOT / os.environ["RELEASE_DIR"], trial.parameters)
    for source in ("companies_house", "opencorporates", "tavily"):
        store_key(STACK, source, f"demo-key-{source}")
    store_key(STACK, "model", KEY)
    store_key(STACK, "webhook", SECRET)
    emulator.announce_deployment()
    assert httpx.get(trial.client.api.base_url.join("v1/runs")).status_code == 403


def make_customers(trial):
    client = trial.client
    requests = {request["reference"]: request for request in DEMO_REQUESTS}
    runs = {reference: client.run(requests[reference]).run_id for reference in OLD_STATUSES}
    attach_file(client, trial.customer("demo-jersey-chain")["customer_id"], "chart.pdf", pdf("A chart"))
    client.decide(runs["demo-jersey-chain"], "approve", "The parent is known to us.")
    client.decide(runs["demo-dissolved"], "reject", "It is dissolved.")
    trial.before = {reference: trial.customer(reference) for reference in OLD_STATUSES}
    assert {reference: it["status"] for reference, it in trial.before.items()} == OLD_STATUSES


def update_in_place(trial):
    before = emulator.physical_ids()
    emulator.deploy(ROOT, trial.parameters)
    after = emulator.physical_ids()
    replaced = [name for name in before if after.get(name) != before[name]]
    assert [name for name in replaced if not name.startswith("CoreLayer")] == []
    emulator.announce_deployment()
    emulator.warm_up()


def open_the_old_customers(trial):
    for reference, before in trial.before.items():
        assert standing(trial.customer(reference)) == standing(before), reference
    assert [case["reference"] for case in trial.kyb("cases")] == ["demo-false-hit"]
    [document] = trial.before["demo-jersey-chain"]["documents"]
    copy = trial.folder / "copy.pdf"
    trial.kyb("customers", "download", "demo-jersey-chain", document["document_id"], "--out", copy)
    assert copy.read_bytes() == pdf("A chart")

    assert trial.kyb("monitor")["customers"] == 3
    again = trial.client.post(path("customers", "demo-jersey-chain", "runs"), fresh=True)
    assert trial.client.wait(again["run_id"]).status == "completed"
    for reference, before in trial.before.items():
        now = trial.customer(reference)
        assert (now["status"], len(now["cases"])) == (before["status"], len(before["cases"])), reference


def ask_the_doctor(trial):
    finished = trial.run_command("doctor", "--stack", STACK, "--json")
    rows = {row["check"]: row for row in json.loads(finished.out)}
    assert (finished.code, [row for row in rows.values() if not row["ok"]]) == (0, [])
    assert {"settings", "companies_house", "ofac_sdn", "last_pass", "dead_letters"} <= rows.keys()
    assert "Called a tool" in rows["model"]["detail"]
    assert trial.posted("Test", None)


def onboard_from_the_bus(trial):
    trial.kyb("policy", "set", trial.file("policy.toml", POLICY.encode()), "--reason", "Our own rules.")
    request = {"reference": REFERENCE, "name": FIRM.name, "country": FIRM.country}
    event = {"Source": "crm", "DetailType": "Onboarding Requested", "Detail": json.dumps(request)}
    boto3.Session().client("events").put_events(Entries=[event | {"EventBusName": STACK}])
    [finished, *_] = eventually(lambda: trial.posted("Run Finished"))
    assert (finished["status"], finished["review_required"]) == ("completed", True)
    assert trial.open_case()


def read_documents(trial):
    register = trial.kyb("customers", "attach", REFERENCE, trial.file("holders.pdf", as_pdf(HOLDERS)))
    assert register["screening"] == "full"
    [listed] = trial.kyb("customers", "documents", REFERENCE)
    assert [(it["name"], it["pct"]) for it in listed["holders"]] == [(OWNER.name, 60), ("Tobias Wrenlow", 40)]
    document = ("--document", register["document_id"])
    trial.kyb("customers", "adopt", REFERENCE, *document)
    trial.kyb("customers", "verify-owners", REFERENCE, *document, "--reason", "It is the register's copy.")

    # Only the model reads a scan, after the request has been answered, so a second run shows its names.
    Image.new("L", (800, 1000), "white").save(trial.folder / "scan.png")
    trial.kyb("customers", "attach", REFERENCE, trial.folder / "scan.png")
    eventually(lambda: "document_names_listed_party" in (trial.open_case() or {}).get("reasons", ()))
    eventually(lambda: all(run.outcome for run in trial.client.runs(REFERENCE)))
    result = trial.client.wait(trial.customer()["latest_run_id"])
    assert (result.cause, [hit.party_name for hit in result.screening.hits]) == ("document", [LISTED_NAME])


def investigate(trial):
    assert eventually(lambda: trial.client.investigations(REFERENCE).investigations), "the new case's brief"
    found = trial.kyb("investigate", REFERENCE, "Who owns it?")
    assert (found["status"], found["problems"]) == ("completed", [])
    assert any(statement["by"] == "model" for statement in found["statements"])


def approve(trial):
    run_id = trial.customer()["latest_run_id"]
    [hit] = trial.client.result(run_id).screening.hits
    trial.kyb("clear", run_id, hit.id, "--reason", "He is the notary, and a namesake.")
    trial.kyb("decide", run_id, "approve", "--reason", "The owners are verified.")
    assert (trial.customer()["status"], trial.open_case()) == ("active", None)
    assert eventually(lambda: trial.posted("Decision Recorded"))


def change_the_lists(trial):
    trial.providers.world = replace(WORLD, listed=[*WORLD.listed, Listed(OWNER)])
    assert emulator.invoke("RefreshListsFunction") == {"failed": []}
    case = eventually(trial.open_case)
    assert case["cause"] == "list_change"
    assert eventually(lambda: case["case_id"] in [it["case_id"] for it in trial.posted("Case Opened")])

    trial.kyb("lists", "add", "deny", trial.file("deny.csv", b"Name\nOdette Brindlecombe\n"))
    case = eventually(lambda: trial.open_case("demo-clean"))
    assert [concern["code"] for concern in case["concerns"]] == ["own_list_potential"]


def erase(trial):
    bundle, tombstone = trial.folder / "bundle.zip", trial.folder / "tombstone.json"
    trial.kyb("decide", trial.customer()["latest_run_id"], "reject", "--reason", "Its owner is listed.")
    trial.kyb("export", REFERENCE, "--format", "bundle", "--out", bundle)
    eventually(
        lambda: all(it.status != "running" for it in trial.client.investigations(REFERENCE).investigations)
    )
    names = ("quillmarsch", "harrowgast", "wrenlow")

    def traces():
        return [text[:300] for text in emulator.stored() if any(name in text.lower() for name in names)]

    assert traces()
    erased = trial.kyb("customers", "erase", REFERENCE, "--reason", "Retention has ended.")
    assert (erased["status"], traces()) == ("erased", [])
    tombstone.write_text(json.dumps(erased))
    assert trial.run_command("verify", bundle, "--tombstone", tombstone).code == 0


def read_the_log(trial):
    lines = emulator.logged()
    # A schedule that fires during the update gets no answer from the emulator.
    assert [
        line for line in lines if "Step failed" in line and '"cause":"ReadTimeoutError"' not in line
    ] == []
    said = " ".join([*lines, json.dumps(trial.events())]).lower()
    assert "runsfinished" in said
    assert not [word for word in ("harrowgast", "brindlecombe", "kessimer", "demo-key") if word in said]
    assert set(Resources(STACK).queue_lengths().values()) == {0}


def take_a_permission_away(trial):
    """Shows that IAM was enforced all along, and that a denial would have been in the log."""
    ids = emulator.physical_ids()
    iam = boto3.Session().client("iam")
    iam.detach_role_policy(RoleName=ids["UpgradeFunctionRole"], PolicyArn=ids["CaseFilePolicy"])
    with pytest.raises(KybError, match="UpgradeFunction failed"):
        emulator.invoke("UpgradeFunction")
    assert eventually(
        lambda: [it for it in emulator.logged() if "Step failed" in it and "AccessDenied" in it]
    )


STEPS = (
    deploy_the_release,
    make_customers,
    update_in_place,
    open_the_old_customers,
    ask_the_doctor,
    onboard_from_the_bus,
    read_documents,
    investigate,
    approve,
    change_the_lists,
    erase,
    read_the_log,
    take_a_permission_away,
)


@pytest.fixture
def trial(kyb, receiver, monkeypatch, tmp_path):
    for name, value in emulator.CALLER.items():
        monkeypatch.setenv(name, value)
    with (
        (tmp_path / "emulator.log").open("w") as log,
        emulator.running(log),
        serve(WORLD) as providers,
        serve_model(script) as model,
    ):
        yield Trial(kyb, providers, model, receiver, tmp_path)


def test_a_deployed_release_updates_in_place_and_then_takes_a_company_through_its_life(trial, capsys):
    for step in STEPS:
        started = time.monotonic()
        step(trial)
        with capsys.disabled():
            print(f"\n{step.__name__}: {time.monotonic() - started:.0f} s", end="", flush=True)
