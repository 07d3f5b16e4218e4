"""The customers that a release stored open as they were, and what was approved stays approved."""

import hashlib
import json
import re
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from kyb_console.application import make_application
from kyb_console.desk import Desk
from kyb_local.demo import Listed
from tests.promises.book import APPROVER, FIRMS, LAST_WORLD, Book, served
from tests.support.clock import clock_at
from tests.support.stack import Stack

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/customer-bundle.zip"))
CUSTOMER = """customer_id reference name country number status reviewed_on next_review_on ended_on
    retain_until on_hold held_since open_case_id latest_run_id run_ids people documents"""
CASE = "case_id state cause run_ids assignee opened_at closed_at"
ENTRY = "number kind at by by_name run_id decision reason text hit_id finding_id outcome level proposal"

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name, scope="module")


@contextmanager
def opened(release, folder):
    """Today's code on the release's state folder, at the time of recording."""
    with zipfile.ZipFile(release / "state.zip") as archive:
        archive.extractall(folder)
    recorded = json.loads((folder / "book.json").read_text())
    with clock_at(datetime.fromisoformat(recorded["at"])) as clock, Stack(folder / "home") as stack:
        clock.advance(seconds=600)
        yield Book(stack), recorded


@pytest.fixture
def book(release, tmp_path):
    with opened(release, tmp_path) as both:
        yield both


def fields(record, names):
    return {name: record.get(name) for name in names.split()}


def standing(customer):
    return fields(customer, CUSTOMER) | {
        "people": [fields(party, "name roles pct birth_date") for party in customer["people"]],
        "documents": [fields(each, "document_id name sha256") for each in customer["documents"]],
        "rating": customer["rating"]["level"],
        "factors": [factor["code"] for factor in customer["rating"]["factors"]],
        "proposals": [fields(proposal, "number act by") for proposal in customer["proposals"]],
        "clearances": [clearance["hit_id"] for clearance in customer["clearances"]],
        "is_verified": customer["verification"] is not None,
        "cases": [fields(case, CASE) for case in customer["cases"]],
        "timeline": [fields(entry, ENTRY) for entry in customer["timeline"]],
    }


def test_every_customer_opens_as_it_was_now_and_on_each_earlier_day(book):
    today, recorded = book
    kinds = {entry["kind"] for each in recorded["customers"].values() for entry in each["now"]["timeline"]}
    assert len(kinds) >= 23
    for reference, before in recorded["customers"].items():
        path = f"customers/{before['now']['customer_id']}"
        for day, known in before["as_of"].items():
            assert standing(today.get(path, as_of=day)) == standing(known), (reference, day)
        if reference != "mixed":
            assert standing(today.get(path)) == standing(before["now"]), reference
        if reference != "erased":
            assert today.get(f"customers/{reference}")["customer_id"] == before["now"]["customer_id"]

    queue = [case["case_id"] for case in today.get("cases")["cases"] if case["reference"] != "mixed"]
    assert queue == [case["case_id"] for case in recorded["cases"]]
    assert today.get("monitoring")["held"] == {"outage": 1}


def test_documents_are_served_and_a_waiting_proposal_can_be_confirmed(book):
    today, recorded = book
    for document in recorded["customers"]["asked"]["now"]["documents"]:
        url = today.get(f"customers/asked/documents/{document['document_id']}")["url"]
        assert hashlib.sha256(today.stack.client.download(url).content).hexdigest() == document["sha256"]

    [proposal] = recorded["customers"]["proposed"]["now"]["proposals"]
    today.post(
        f"customers/proposed/proposals/{proposal['number']}/confirmation", by=APPROVER, reason="Agreed."
    )
    assert today.get("customers/proposed")["status"] == "active"


def test_what_was_approved_stays_approved_when_it_is_seen_again(book):
    today, recorded = book

    def assert_no_new_case(*references):
        for reference in references:
            before, now = recorded["customers"][reference]["now"], today.get(f"customers/{reference}")
            assert len(now["run_ids"]) > len(before["run_ids"]), reference
            assert (now["status"], now["held_since"]) == ("active", None), reference
            assert standing(now)["cases"] == standing(before)["cases"], reference

    with served(today.stack, LAST_WORLD):
        # A recheck does not search again, and holds a customer whose register is down.
        today.post("customers/finding/runs", fresh=True)
        today.post("customers/outage/runs", fresh=True)
        assert_no_new_case("finding", "outage")
        today.recheck()
    assert_no_new_case("gap", "finding", "late", "cleared", "sold", "asked")


def test_the_parties_are_still_watched(book):
    today, _ = book
    with served(
        today.stack, replace(LAST_WORLD, listed=[*LAST_WORLD.listed, Listed(*FIRMS["clean"].officers)])
    ):
        today.post("monitoring/passes")
    [case] = today.get("customers/clean")["cases"]
    assert (case["state"], case["cause"]) == ("open", "list_change")


def test_a_timeline_that_mixes_two_companies_gets_a_case_that_says_so(book):
    today, recorded = book
    before = recorded["customers"]["mixed"]["now"]
    [case] = (case for case in today.get("cases")["cases"] if case["customer_id"] == before["customer_id"])
    said = " ".join(concern["message"] for concern in case["concerns"] if concern["state"] == "open")
    assert FIRMS["birch"].name in said
    assert FIRMS["alder"].name in said

    now, history = standing(today.get("customers/mixed")), standing(before)
    assert now["cases"][:-1] == history["cases"]
    assert now["timeline"][: before["last_entry"]] == history["timeline"]


def test_a_preview_reads_the_facts_that_the_release_stored(book):
    today, _ = book

    def changed(text):
        return {each["reference"]: each for each in today.post("policy/previews", text=text)["changes"]}

    late = changed('[reasons.filings_overdue]\nrisk = "high"\n[rating.reasons]\nfilings_overdue = 6')
    unrelated = changed('[reasons.vat_invalid]\nrisk = "high"')
    assert (late["late"]["after"]["risk"], late["late"]["after"]["rating"]) == ("high", "high")
    assert unrelated == {}


def test_every_old_entry_is_told_by_name_and_every_case_has_a_page(book):
    client = book[0].stack.client
    web = make_application(Desk(client), "key").test_client()
    for summary in client.customers(demo="show"):
        customer = client.customer(summary.customer_id)
        for entry in customer.timeline:
            assert not re.search(r"\b[hrfd]-[0-9a-f]{12}|\ba (hit|finding|document)\b", customer.tell(entry))
        for case in customer.cases[-1:]:
            assert web.get(f"/cases/{case.case_id}").status_code == 200
