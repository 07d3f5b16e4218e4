import json

import pytest

from kyb_local.demo import Listed, World, serve
from tests.support.acme import ACME, ADA
from tests.support.model import Reply, answer, calls, serve_model
from tests.support.receiver import verified


@pytest.fixture
def providers(monkeypatch):
    with serve(World([ACME], listed=[Listed(ADA)])) as served:
        for name, value in (served.environment | {"KYB_SOURCES": "companies_house,ofac_sdn"}).items():
            monkeypatch.setenv(name, value)
        yield served


def doctor(kyb, monkeypatch, *replies):
    with serve_model(replies) as model, monkeypatch.context() as patch:
        for name, value in model.environment.items():
            patch.setenv(name, value)
        finished = kyb("doctor", "--json")
    return finished.code, {row["check"]: row for row in json.loads(finished.out)}


def test_a_working_installation_passes_every_check(kyb, monkeypatch, providers, receiver):
    assert kyb("lists", "update").code == 0
    code, rows = doctor(kyb, monkeypatch, calls(("web_search", {"query": "Quillon"})), answer())
    assert (code, [row for row in rows.values() if not row["ok"]]) == (0, [])
    assert {"settings", "companies_house", "ofac_sdn", "last_pass", "dead_letters"} <= rows.keys()
    assert "Called a tool" in rows["model"]["detail"]
    assert [event["type"] for event in verified(receiver)] == ["Test"]


def test_each_failure_says_what_to_do(kyb, monkeypatch, providers, receiver):
    receiver.status = 410
    monkeypatch.setenv("KYB_SOURCES", "none")
    assert kyb("check", ACME.name, "--country", "GB").code == 0
    monkeypatch.setenv("KYB_SOURCES", "companies_house,ofac_sdn")
    providers.override("companies_house", 401, "No.")
    code, rows = doctor(kyb, monkeypatch, Reply(status=401))
    advice = {
        "companies_house": "its key",
        "ofac_sdn": "kyb lists update",
        "model": "address and key",
        "webhook": "answered 410",
        "last_pass": "kyb monitor",
        "dead_letters": "kyb webhooks resend",
    }
    assert (code, {name for name, row in rows.items() if not row["ok"]}) == (1, advice.keys())
    assert [name for name, words in advice.items() if words not in rows[name]["detail"]] == []


def test_a_list_against_which_the_book_was_never_screened_is_a_failure(kyb, providers, tmp_path):
    def last_pass():
        return next(row for row in json.loads(kyb("doctor", "--json").out) if row["check"] == "last_pass")

    (tmp_path / "deny.csv").write_text("Name\nBo Birch\n")
    assert [kyb(*it).code for it in (["check", ACME.name, "--country", "GB"], ["monitor"])] == [0, 0]
    assert kyb("lists", "add", "deny", str(tmp_path / "deny.csv")).code == 0
    assert "against deny" in last_pass()["detail"]
    assert kyb("monitor").code == 0
    assert last_pass()["ok"]


def test_a_bad_setting_is_a_failed_check(kyb, monkeypatch):
    monkeypatch.setenv("KYB_POLICY", "absent.toml")
    finished = kyb("doctor")
    assert (finished.code, "KYB_POLICY" in finished.out) == (1, True)
