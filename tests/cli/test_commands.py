import json
import subprocess
import sys

import pytest

from kyb_local.demo import Article, Firm, Listed, Person, Stake, World, serve
from tests.support.acme import ACME, ADA

LOUD = Firm("[red]LOUD\x1b[2J LTD", "99000002", officers=[ADA], owners=[Stake(Person("[/b]Eve\x1b[2J"))])
FINED = "Acme Widgets Ltd was fined £12,000 for fraud."
LISTED = [Listed(Person("Radomir Velkazhny"))]


@pytest.fixture
def world(monkeypatch):
    news = Article("Acme Widgets", "https://news.example/a", "Fine", FINED)
    with serve(World([ACME, LOUD], articles=[news], listed=LISTED)) as providers:
        for name, value in providers.environment.items():
            monkeypatch.setenv(name, value)
        yield providers


def test_the_demo_computes_each_kind_of_result_and_its_namesake_can_be_chosen(kyb):
    results = {result["request"]["reference"]: result for result in kyb("demo", "--json").json}
    assert {name: result["assessment"]["outcome"] for name, result in results.items()} == {
        "demo-clean": "clear",
        "demo-dissolved": "review",
        "demo-adverse-news": "review",
        "demo-hostile-record": "review",
        "demo-namesakes": "request_information",
        "demo-jersey-chain": "request_information",
        "demo-blocked-by-owners": "review",
        "demo-false-hit": "review",
        "demo-owned-through-trust": "clear",
        "demo-german-answer": "clear",
        "demo-listed-later": "review",
    }
    doubt = results["demo-namesakes"]
    assert f"kyb choose {doubt['run_id']}" in kyb("show", doubt["run_id"]).out
    chosen = kyb("choose", doubt["run_id"], doubt["candidates"][1]["id"], "--json").json
    assert (chosen["previous_run_id"], chosen["assessment"]["outcome"]) == (doubt["run_id"], "clear")
    assert chosen["company"]["number"] == doubt["candidates"][1]["number"]
    assert all(kyb("show", result["run_id"]).code == 0 for result in results.values())
    # The invented sanctions list stays out of the state folder.
    assert {row["source"]: row["why"] for row in kyb("sources", "--json").json if row["on"]} == {}


def test_a_check_in_the_demos_world_is_marked_wherever_it_is_shown(kyb, tmp_path):
    result = kyb("check", "Northvane Metals Ltd", "--country", "GB", "--demo", "--json").json
    run_id, dossier = result["run_id"], tmp_path / "case.html"
    assert "invented for the demo" in kyb("show", run_id).out
    assert "Exports" not in kyb("show", run_id).out
    digest = kyb("export", run_id, "--out", str(dossier), "--json").json["digest"]
    assert digest[:16] in kyb("show", run_id).out
    assert "Invented for the demo" in dossier.read_text(encoding="utf-8")
    cleared = kyb("clear", run_id, result["screening"]["hits"][0]["id"], "--reason", "A test.")
    assert "the listed party's registration number" in cleared.err
    hit_ids = [hit["id"] for hit in result["screening"]["hits"]]
    both = kyb("clear", run_id, *hit_ids, "--reason", "A test.", "--json").json
    assert [clearance["hit_id"] for clearance in both] == hit_ids
    assert kyb("decide", run_id, "reject", "--reason", "Blocked.").out.startswith("REVIEW  NORTHVANE")


def test_a_check_is_stored_and_can_be_read_and_decided(kyb, world):
    result = kyb("check", "Acme Widgets Limited", "--country", "United Kingdom", "--json").json
    run_id = result["run_id"]
    assert kyb("show", run_id, "--json").json == result
    assert [run["run_id"] for run in kyb("runs", "--json").json] == [run_id]
    assert any("fined" in call["response"] for call in kyb("calls", run_id, "--json").json["provider_calls"])
    assert "web_search" in kyb("calls", run_id).out

    assert kyb("decide", run_id, "approve", "--reason", " ").code == 2
    assert kyb("decide", run_id, "Approve", "--reason", "The fine was paid.").code == 0
    report = kyb("show", run_id).out
    assert report.startswith("REVIEW  ACME WIDGETS LTD")
    assert report.index(FINED) < report.index("The fine was paid.") < report.index("Checks")
    assert "approve" in kyb("runs").out


def test_a_request_file_may_have_a_byte_order_mark_and_flags_override_it(kyb, world, tmp_path):
    file = tmp_path / "request.json"
    file.write_text(json.dumps({"name": ACME.name, "country": "gb", "reference": "a"}), encoding="utf-16")
    result = kyb("check", "--request", file, "--reference", "b", "--json").json
    assert (result["company"]["number"], result["request"]["reference"]) == (ACME.number, "b")


def test_a_registers_text_cannot_drive_the_terminal(kyb, world):
    shown = kyb("check", "Loud Ltd", "--country", "GB", "--number", LOUD.number)
    assert shown.code == 0
    assert "[red]LOUD" in shown.out
    assert "\x1b" not in shown.out + shown.err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["check", "Acme"], "--country"),
        (["check", " ", "--country", "GB"], "name: is blank"),
        (["check", "Acme", "--country", "Narnia"], "country:"),
        (["check", "Acme", "--country", "GB", "--lei", "5493001KJTIIGC8Y1R13"], "lei:"),
        (["check", "Acme", "--country", "GB", "--profile", "boss"], "profile:"),
        (["check", "Acme\udcff", "--country", "GB"], "UTF-8"),
        (["check", "--request", "absent.json"], "absent.json"),
        (["show", "r-absent"], "no run r-absent"),
        (["demo", "--model"], "OPENAI_API_KEY"),
        (["keys", "set", "gleif", "--stack", "kyb"], "takes no key"),
        (["keys", "set", "tavily"], "KYB_TAVILY_API_KEY"),
        (["export", "r-absent", "--out", "absent/folder/file"], "no folder"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(kyb, arguments, named):
    finished = kyb(*arguments)
    assert (finished.code, finished.out) == (2, "")
    assert named in finished.err


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ('{"name": "Acme", "country": "GB", "colour": 1}', "colour: unknown field"),
        ('{"name": "Acme", "name": "Other", "country": "GB"}', "name is given twice"),
        ('{"name": "Acme",\n}', "line 2"),
        ("[]", "one JSON object"),
        ("[" * 60_000, "not a JSON request"),
        (" " * 70_000, "larger than"),
    ],
    ids=range(6),
)
def test_a_bad_request_file_is_refused(kyb, tmp_path, content, named):
    (tmp_path / "request.json").write_text(content)
    finished = kyb("check", "--request", tmp_path / "request.json")
    assert finished.code == 2
    assert named in finished.err


def test_a_bad_policy_stops_a_check_before_it_starts(kyb, monkeypatch, tmp_path):
    (tmp_path / "policy.toml").write_text('[reasons.no_such_code]\noutcome = "clear"')
    monkeypatch.setenv("KYB_POLICY", str(tmp_path / "policy.toml"))
    finished = kyb("check", "Acme", "--country", "GB")
    assert finished.code == 2
    assert "no_such_code" in finished.err


def test_sources_says_why_each_is_off_and_what_would_turn_it_on(kyb, monkeypatch):
    monkeypatch.setenv("KYB_SOURCES", "tavily,opencorporates")
    monkeypatch.setenv("KYB_TAVILY_API_KEY", "not-a-real-key")
    monkeypatch.setenv("KYB_OPENCORPORATES_API_KEY", " ")
    listed = kyb("sources", "--json")
    rows = {row["source"]: row for row in listed.json}
    assert [name for name, row in rows.items() if row["on"]] == ["tavily"]
    assert "KYB_OPENCORPORATES_API_KEY" in rows["opencorporates"]["turn_on"]
    assert "KYB_SOURCES" in rows["un"]["turn_on"]
    assert "not-a-real-key" not in listed.out
    assert "companies_house: " in kyb("sources").out.partition("By country")[2]


def test_a_probe_makes_one_call_to_each_source_that_is_on(kyb, world):
    world.override("tavily", 401)
    probes = {
        row["source"]: row["probe"]["ok"] for row in kyb("sources", "--probe", "--json").json if row["probe"]
    }
    assert probes.keys() == {"companies_house", "opencorporates", "tavily"}
    assert not probes["tavily"]
    assert sorted(request.source for request in world.requests) == sorted(probes)


def test_the_demo_works_behind_a_proxy(monkeypatch, tmp_path):
    command = ["kyb_cli", "check", "Larkmere Bakery Ltd", "--country", "GB", "--demo"]
    with serve(World()) as proxy:
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("KYB_HOME", str(tmp_path))
        assert subprocess.check_output([sys.executable, "-m", *command]).startswith(b"CLEAR")
    assert not proxy.requests


def test_help_imports_no_stack():
    program = "import sys, kyb_cli.main; print(*{'moto', 'boto3', 'pydantic', 'httpx'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


def test_an_approval_that_can_accept_nothing_exits_with_1_and_records_nothing(kyb):
    run_id = kyb("check", "Nowhere GmbH", "--country", "DE", "--reference", "one", "--json").json["run_id"]
    refused = kyb("decide", run_id, "approve", "--reason", "Fine.")
    assert (refused.code, "identified no company" in refused.err) == (1, True)
    assert kyb("customers", "show", "one", "--json").json["last_entry"] == 1
    assert kyb("decide", run_id, "reject", "--reason", "No.", "--last-entry", "0").code == 2
