"""`kyb batch` on the local stack, in a small world."""

import csv
import json
from collections import Counter
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from kyb.domain.errors import BadInput, KybError
from kyb.domain.value import now
from kyb.settings import load_settings
from kyb.spreadsheet.result_columns import RESULT_COLUMNS
from kyb_cli import lists
from kyb_cli.main import app_for
from kyb_local.demo import Article, Firm, Listed, Person, Stake, World
from tests.support.world import inhabit

ADA, BO = Person("Ada Quillon", "1970-05"), Person("Anton Kessimer", "1990-04")
FIRMS = [
    Firm("ACME LTD", "00990001", officers=[ADA], owners=[Stake(ADA)]),
    Firm("ORVALE LTD", "00990002", officers=[BO], owners=[Stake(ADA)]),
    *(Firm("TWIN LTD", number, officers=[ADA], owners=[Stake(ADA)]) for number in ("00990003", "00990004")),
]
NAMESAKE = Listed(Person(BO.name, born=None))
HEADER, ACME, ORVALE = "name,country,number\n", "Acme Ltd,GB,990001\n", "Orvale Ltd,GB,990002\n"


@pytest.fixture
def providers(stack, monkeypatch):
    monkeypatch.setattr("kyb_cli.connection.connect", lambda *_, **__: nullcontext(stack.client))
    monkeypatch.setattr("kyb.batch.runner.POLL_S", 0.05)
    with inhabit(stack, World(FIRMS, listed=[NAMESAKE])) as providers:
        providers.requests.clear()
        yield providers


@pytest.fixture
def batch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def batch(text, *flags, out="out.csv"):
        Path("in.csv").write_text(text, encoding="utf-8")
        arguments = ["batch", "in.csv", "--out", out, "--json", *flags]
        return json.loads(CliRunner().invoke(app_for(), arguments, catch_exceptions=False).stdout)

    return batch


def written():
    with Path("out.csv").open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def outcomes():
    return [row["outcome"] for row in written()]


def test_each_row_comes_out_once_and_the_worst_first(providers, batch):
    summary = batch(
        "Company Name;Country;Reg No;status\n"
        'Acme Ltd;GB;990001;"two\nlines"\n'
        "Missing Ltd;GB;;b\n"
        "Nowhere Ltd;Atlantis;;c\n"
        "ACME LTD;uk;00990001;d\n"
        "Orvale Ltd;GB;990002;e\n"
    )
    rows = written()
    assert list(rows[0]) == ["Company Name", "Country", "Reg No", "input_status", *RESULT_COLUMNS]
    assert [(it["input_status"], it["status"], it["outcome"], it["review_required"]) for it in rows] == [
        ("e", "completed", "review", "true"),
        ("c", "error", "", "true"),
        ("b", "completed", "request_information", "true"),
        ("two\nlines", "completed", "clear", "false"),
        ("d", "completed", "clear", "false"),
    ]
    assert rows[0]["reasons"].startswith("sanctions_potential: ")
    assert rows[1]["reasons"].startswith("bad_row: line 5: country")
    assert (rows[3]["Reg No"], rows[3]["run_id"]) == ("990001", rows[4]["run_id"])
    assert (summary["rows"], summary["runs"], summary["duplicates"]) == (5, 3, 1)


def test_a_dry_run_spends_nothing_and_foretells_the_calls(stack, providers, batch):
    text = HEADER + ACME + "Orvale Ltd,GB,\n,GB,1\n"
    summary = batch(text, "--dry-run")
    assert (providers.requests, list(stack.client.runs()), Path("out.csv").exists()) == ([], [], False)
    assert summary["errors"] == [{"line": 4, "error": "name: is blank"}]
    batch(text, "--parallel", "1")
    foretold = Counter({it["source"]: it["calls"] for it in summary["calls"]})
    # The two firms share an owner, whose second search is read from the cache.
    assert foretold == Counter(request.source for request in providers.requests) + Counter(tavily=1)
    assert not any(it["calls"] for it in batch(text, "--dry-run")["calls"])


def test_a_dry_run_tells_a_wait_from_a_spent_quota(providers, batch):
    rows = "".join(f"Firm {n},{country},{n + 1}\n" for n in range(160) for country in ("GB", "DE"))
    calls = {it["source"]: it for it in batch(HEADER + rows, "--dry-run")["calls"]}
    assert (calls["opencorporates"]["calls"], calls["opencorporates"]["over_quota"]) == (320, True)
    assert (calls["companies_house"]["wait_s"], calls["companies_house"]["over_quota"]) == (300, False)


def test_an_interrupted_batch_leaves_the_old_file_and_resumes(stack, providers, batch, monkeypatch):
    Path("out.csv").write_text("earlier")
    start = stack.client.start

    def start_until_orvale(request):
        if request["name"] == "Orvale Ltd":
            raise KybError("The API did not answer.")
        return start(request)

    with monkeypatch.context() as patch:
        patch.setattr(stack.client, "start", start_until_orvale)
        with pytest.raises(KybError):
            batch(HEADER + ACME + ORVALE, "--parallel", "1")
    assert Path("out.csv").read_text() == "earlier"
    [finished] = stack.client.runs()
    summary = batch(HEADER + ORVALE + ACME)
    assert (summary["reused"], summary["runs"]) == (1, 1)
    assert written()[1]["run_id"] == finished.run_id


def test_only_rows_that_met_an_outage_or_were_edited_are_redone(providers, batch):
    providers.override("companies_house", 500, path="00990001$", times=3)
    providers.override("opencorporates", 500)
    assert batch(HEADER + ACME + ORVALE)["outages"] == 1
    summary = batch(HEADER + ACME + ORVALE)
    assert (summary["reused"], summary["outages"], outcomes()) == (1, 0, ["review", "clear"])
    summary = batch(HEADER + ACME + "Orvale Ltd,GB,990009\n")
    assert (summary["reused"], outcomes()) == (1, ["request_information", "clear"])


def test_a_verdict_is_not_reused_once_it_is_old(providers, batch, monkeypatch):
    batch(HEADER + ACME)
    seen = {written()[0]["run_id"]}
    batch(HEADER + ACME, "--max-age", "0")
    seen.add(written()[0]["run_id"])
    monkeypatch.setattr("kyb.batch.resume.now", lambda: now() + timedelta(hours=25))
    assert batch(HEADER + ACME, "--max-age", "72")["reused"] == 1
    batch(HEADER + ACME)
    assert len(seen | {written()[0]["run_id"]}) == 3


def test_a_verdict_is_not_reused_once_a_list_or_the_sources_change(stack, providers, batch):
    batch(HEADER + ACME)
    assert outcomes() == ["clear"]
    providers.world = World(FIRMS, listed=[NAMESAKE, Listed(ADA)])
    assert not lists.update(stack.lists_dir, ["ofac_sdn"], load_settings(providers.environment))
    batch(HEADER + ACME)
    assert outcomes() == ["review"]
    stack.configure(providers.environment | {"KYB_SOURCES": "companies_house,ofac_sdn"})
    assert batch(HEADER + ACME, "--dry-run")["reused"] == 0


def test_a_verdict_is_not_reused_once_the_stacks_own_rules_change(stack, providers, batch, monkeypatch):
    def reused(**settings):
        stack.configure(providers.environment | settings)
        return batch(HEADER + ACME, "--dry-run", "--stack", "kyb")["reused"]

    batch(HEADER + ACME, "--stack", "kyb")
    Path("policy.toml").write_text('version = "own"\n[reasons.name_variant]\noutcome = "review"')
    assert reused(KYB_POLICY=str(Path("policy.toml").resolve())) == 0
    assert reused(OPENAI_API_KEY="not-a-real-key") == 0
    assert reused(KYB_OWNER_THRESHOLD_PCT="10") == 0
    assert reused(KYB_COMPANIES_HOUSE_URL="http://127.0.0.1:9/sandbox") == 0
    assert reused(KYB_RATE_LIMITS="companies_house=900/300") == 1
    monkeypatch.setattr("kyb.customers.conditions.code_digest", lambda: "newer")
    assert reused() == 0


def test_an_analysts_choice_and_clearance_reach_the_next_file(stack, providers, batch):
    text, client = HEADER + ORVALE + "Twin Ltd,GB,\n", stack.client
    batch(text)
    hit, twins = (client.result(row["run_id"]) for row in written())
    assert twins.status == "needs_input"
    client.clear(hit.run_id, hit.screening.hits[0].id, "Another man.")
    chosen = client.wait(client.choose(twins.run_id, "c1"))
    batch(text)
    assert (outcomes(), written()[1]["run_id"]) == (["clear", "clear"], chosen.run_id)


def test_the_people_in_a_row_are_screened_and_stay_with_the_customer(stack, providers, batch):
    bare = "name,country,number,reference\nAcme Ltd,GB,990001,A-1\n"
    batch(
        "name,country,number,reference,UBO 1 Name,UBO 1 %,UBO 1 DOB\n"
        "Acme Ltd,GB,990001,A-1,Ada Quillon,100,21/05/1970\n"
    )
    [first] = written()
    assert (first["outcome"], first["customer_status"], first["case_id"]) == ("clear", "active", "")
    batch(bare.replace("reference", "reference,Signatory").replace("A-1", f"A-1,{BO.name}"))
    [second] = written()
    customer = stack.client.customer("A-1")
    assert "sanctions_potential" in second["reasons"]
    assert "outcome: clear -> review" in second["changes"]
    assert (second["customer_id"], second["case_id"]) == (customer.customer_id, customer.open_case_id)
    batch(bare)
    assert [(row["outcome"], row["case_id"]) for row in written()] == [("review", customer.open_case_id)]


def test_a_verdict_is_not_reused_once_its_customer_has_moved_on(stack, providers, batch):
    text, client = "name,country,number,reference\nAcme Ltd,GB,990001,A-1\n", stack.client
    batch(text)
    request = {"name": "Acme Limited", "country": "GB", "number": "990001", "reference": "A-1"}
    client.run(request)
    assert batch(text, "--dry-run")["reused"] == 1
    client.run(request | {"people": [{"name": BO.name}]})
    batch(text)
    assert outcomes() == ["review"]
    assert batch(text, "--dry-run")["reused"] == 1
    client.decide(written()[0]["run_id"], "reject", "Listed signatory.")
    assert batch(text, "--dry-run")["reused"] == 0


FORMULAS = ["=1+1", "+44 20", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1", "a;=1"]


def with_notes(notes):
    """Rows with no country, which start no run."""
    return "name,country,=title\n" + "".join(f'Acme,,"{note}"\n' for note in notes)


def test_no_cell_of_a_csv_is_a_formula(providers, batch):
    batch(with_notes([*FORMULAS, "-12.5", "a=b"]))
    expected = [*(f"'{it}" for it in FORMULAS[:-1]), "a;'=1", "-12.5", "a=b"]
    assert [row["'=title"] for row in written()] == expected


def test_every_cell_of_a_workbook_is_text(providers, batch):
    batch(with_notes([*FORMULAS, "007", "bell\a"]), out="out.xlsx")
    cells = openpyxl.load_workbook("out.xlsx").active["C"]
    assert [cell.value for cell in cells] == ["=title", *FORMULAS, "007", "bell"]
    assert {cell.data_type for cell in cells} == {"s"}


def test_results_can_be_fed_back_in_and_keep_excels_mark(providers, batch):
    batch("\ufeff" + with_notes(["Żuraw"]))
    first = Path("out.csv").read_text(encoding="utf-8")
    assert first.startswith("\ufeffname,")
    batch(first)
    assert Path("out.csv").read_text(encoding="utf-8") == first


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("in.csv", "never overwritten"),
        ("link.csv", "never overwritten"),
        ("absent/out.csv", "no folder"),
        (".", "not a file"),
        ("out.xls", r"\.csv or an \.xlsx"),
    ],
)
def test_a_bad_destination_is_refused_before_any_run(batch, out, message):
    Path("link.csv").symlink_to("in.csv")
    with pytest.raises(BadInput, match=message):
        batch(HEADER + ACME, out=out)
    assert Path("in.csv").read_text() == HEADER + ACME


def test_a_clear_verdict_is_not_reused_once_the_company_is_rejected_elsewhere(stack, providers, batch):
    text = "name,country,number,reference\nAcme Ltd,GB,990001,A-1\n"
    batch(text)
    twin = stack.run({"name": "Acme Ltd", "country": "GB", "number": "990001", "reference": "A-2"})
    stack.client.decide(twin.run_id, "reject", "Forged papers.")
    batch(text)
    assert "previously_rejected" in written()[0]["reasons"]
    assert batch(text)["reused"] == 1


def test_a_dismissal_and_its_reversal_reach_the_next_file(stack, providers, batch):
    fraud = Article("ACME LTD", "https://news.example/1", "News", "Acme Ltd was convicted of fraud.")
    providers.world = World(FIRMS, [fraud], listed=[NAMESAKE])
    batch(HEADER + ACME)
    found = stack.client.result(written()[0]["run_id"])
    [finding] = found.research.findings
    stack.client.dismiss(found.run_id, finding.id, "A namesake.")
    batch(HEADER + ACME)
    assert outcomes() == ["clear"]
    stack.client.reinstate(written()[0]["run_id"], finding.id, "It is them after all.")
    batch(HEADER + ACME)
    assert outcomes() == ["review"]
