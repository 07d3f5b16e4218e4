"""Searching and paging the lists, and acts that are sent twice."""

from datetime import datetime

import pytest

from kyb.customers import find
from kyb.domain.customer.summary import Case
from kyb.dossier.standing import case_wording
from kyb_local.demo import Firm, Person

FORGE = Firm("Tannwäldner Schmiede GmbH", "HRB 990017", country="DE")
MILL = Firm("Koehler Muehle GmbH", "HRB 880001", country="DE")


def references(office, route, **query):
    """Page by page, as a program would."""
    page = office.get(route, **query)
    found = [row["reference"] for row in page[route]]
    if page["next_cursor"]:
        found += references(office, route, **query | {"cursor": page["next_cursor"]})
    return found


@pytest.mark.parametrize("most_sought", [find.MOST_SOUGHT, 0], ids=["by the index", "by the list"])
def test_a_search_finds_what_a_row_shows(office, monkeypatch, most_sought):
    monkeypatch.setattr(find, "MOST_SOUGHT", most_sought)
    run = office.check(FORGE, "CUST-1042", [Person("Jutta Öhrling", "1974-03")])
    office.check(MILL, "Mill-7")
    for text in (
        "cust-1042",
        "CUST-10",
        "1042",
        "DE HRB 990017",
        "990017",
        "hrb9900",
        "Tannwaeldner",
        "tannwa",
    ):
        assert references(office, "customers", search=text) == ["CUST-1042"], text
        assert references(office, "cases", search=text) == ["CUST-1042"], text
    for text in ("CUST-2", "042", "GB HRB 990017", "waldner"):
        assert references(office, "customers", search=text) == references(office, "cases", search=text) == []
    assert references(office, "cases", search="Köhler Mühle") == ["Mill-7"]
    case = office.get("cases", search=run["run_id"])["cases"][0]
    assert references(office, "cases", search=case["case_id"]) == ["CUST-1042"]
    assert len(references(office, "cases", search=case["reasons"][0])) == 2
    for person in ("Öhrl", "oehrling", "Jutta Ohr"):
        assert references(office, "customers", person=person) == ["CUST-1042"], person
    assert references(office, "customers", person="Jutta Ohlsen") == []


def test_closed_cases_come_newest_first_and_a_short_page_leads_on(office, monkeypatch):
    runs = [office.check(Firm(f"Werk {name} GmbH", None, country="DE"), name) for name in ("Ulm", "Cd", "Ef")]
    office.decide(runs[0], "reject")
    office.post("customers/Cd/closure", reason="It left.")
    office.decide(runs[2], "reject")
    closed = office.get("cases", state="closed")["cases"]
    assert [(row["reference"], case_wording(Case(**row)).code) for row in closed] == [
        ("Ef", "rejected"),
        ("Cd", "closed"),
        ("Ulm", "rejected"),
    ]
    assert references(office, "cases", state="closed", search="werk", limit="1") == ["Ef", "Cd", "Ulm"]
    monkeypatch.setattr(find, "MOST_LISTED_PASSED", 1)
    monkeypatch.setattr(find, "MOST_CUSTOMERS_PASSED", 1)
    monkeypatch.setattr(find, "MOST_SOUGHT", 0)
    assert office.get("cases", state="closed", search="Werk Ulm")["cases"] == []
    assert references(office, "cases", state="closed", search="Werk Ulm") == ["Ulm"]
    assert references(office, "customers", search="werk", status="closed") == ["Cd"]


def test_a_link_that_is_asked_for_twice_is_one_link_and_waits_only_until_it_expires(office):
    office.check(FORGE, "forge")
    sent = {"secret": "s" * 32, "last_entry": office.get("customers/forge")["last_entry"]}
    first, second = (office.post("customers/forge/link", **sent) for _ in range(2))
    assert first.body == second.body
    assert office.post("link/question", token=second["token"]).is_done
    case = Case(**office.get("cases")["cases"][0])
    assert (case_wording(case).code, case.waiting_until) == (
        "waiting",
        datetime.fromisoformat(first["expires_at"]),
    )
    office.wait(days=15)
    assert case_wording(case).code == "link_expired"
    office.post("customers/forge/link/revocation", reason="Sent to the wrong address.")
    assert office.post("customers/forge/link", **sent).is_refused


def test_an_answer_may_spell_a_legal_form_either_way(office):
    office.check(Firm("Corvane Trading Limited", None, country="JE"), "corvane")
    parent = {"name": "Holm Limited", "kind": "company", "pct": 100, "owns": "Corvane Trading Ltd"}
    owner = {"name": "Ann Reuter", "pct": 100}
    assert office.post("customers/corvane/answers", people=[parent, owner | {"owns": "Holm GmbH"}]).is_refused
    assert office.post("customers/corvane/answers", people=[parent, owner | {"owns": "Holm Ltd."}]).is_done
    assert [it["owns"] for it in office.get("customers/corvane")["people"]] == [None, "Holm Limited"]
