"""The book is narrowed in a list, and written as rows that an import reads back."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from kyb.batch.book import read_book
from kyb.batch.book_rows import as_table, rows_of
from kyb.batch.importing import imports_of, send
from kyb.domain.run.request import Request
from kyb.spreadsheet.table import GivenFile
from kyb.spreadsheet.writing import file_content
from tests.sequences.cast import ALDER, BIRCH, CEDAR, MULLER, NELL, XAVER, YELENA, owner
from tests.sequences.client import client_of
from tests.sequences.office import Office
from tests.sequences.reading import codes, is_unattended, open_case, open_codes, open_hits

AWKWARD = {
    "name": "+Plus; =Minus Ltd",
    "country": "JE",
    "number": "001230",
    "reference": "-007",
    "address": "1 Quay, St Helier; Jersey",
    "trading_names": ["Salt, Pepper & Co", "@Home", "Quay / Side"],
    "entity_kind": "partnership",
    "business": {"mcc": "0742", "countries": ["NA", "US-DE"], "monthly_volume": 1234.567, "currency": "EUR"},
    "people": [
        {
            "name": "Holdco Ltd",
            "joint_holding": "A",
            "kind": "company",
            "roles": ["owner"],
            "pct": 33.333,
            "number": "0042",
            "country": "GG",
        },
        {"name": "Ada Quillon", "roles": ["owner", "director"], "pct": 0.5, "owns": "Holdco Ltd"},
        {"name": "Quillon Settlement", "entity_kind": "trust", "roles": ["owner"], "pct": 1},
        {"name": "Birch, Bo", "birth_date": "1970-04", "nationality": "British"},
        *({"name": f"{letter}ell Harrowgate", "roles": ["general_partner"]} for letter in "BCDFGHJKLMNPRS"),
    ],
}


def written(office, *references, suffix=".csv"):
    rows = [row for reference in references for row in rows_of(client_of(office).customer(reference), ())]
    sheet = read_book(GivenFile(Path(f"book{suffix}"), file_content(as_table(rows), suffix)), {})
    assert [entry.error for entry in sheet.entries if entry.error] == []
    return sheet


def out_and_in(office, reference, suffix=".csv"):
    return written(office, reference, suffix=suffix).entries[0]


@contextmanager
def moved_to_a_new_office(sheet):
    with Office() as office:
        office.publish(XAVER)
        for row in imports_of(sheet).values():
            send(client_of(office), row)
        yield office


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_awkward_customer_is_read_back_as_it_was(office, suffix):
    office.finish(office.post("runs", **AWKWARD)["run_id"])
    read = out_and_in(office, "-007", suffix).request
    assert read.model_dump(include=set(AWKWARD)) == Request(**AWKWARD).model_dump(include=set(AWKWARD))


def test_only_a_clearance_that_stands_leaves_with_the_book(office):
    office.publish(XAVER, YELENA)
    run = office.check(ALDER, "a", [XAVER, YELENA])
    stands, withdrawn = open_hits(run)
    for act, hit in (("clearances", stands), ("clearances", withdrawn), ("withdrawals", withdrawn)):
        assert office.on_run(run, act, hit_id=hit["id"]).is_done
    [cleared] = out_and_in(office, "a").standing.cleared_hits
    assert (cleared.entry_id, cleared.party_name) == (stands["entry_id"], stands["party_name"])


def test_an_overdue_customer_with_no_last_review_is_read_back_overdue(office):
    office.move_in(ALDER, "a", next_review="2025-03-21")
    office.drain()
    standing = out_and_in(office, "a").standing
    assert (standing.last_review, str(standing.next_review)) == (None, "2025-03-21")


def test_customers_are_listed_by_rating_country_and_review_date(office):
    office.check(ALDER, "low"), office.check(MULLER, "german")
    office.on_customer(office.check(BIRCH, "high"), "rating", level="high")

    def listed(**filters):
        return {each["reference"] for each in office.get("customers", **filters)["customers"]}

    assert listed(rating="high") == listed(review_to="2028-01-04") == {"high"}
    assert listed(review_to="2028-01-03") == listed(rating="high", search="Alderquoit") == set()
    assert listed(country="Germany") == {"german"}
    assert listed(country="GB", review_from="2028-01-05") == {"low"}


def test_whoever_is_still_watched_moves_with_the_book(office):
    office.publish(XAVER)
    for firm, reference, former in ((ALDER, "listed", XAVER), (BIRCH, "innocent", YELENA)):
        office.check(firm, reference, [former])
        office.check(firm, reference, [NELL])
    with moved_to_a_new_office(written(office, "listed", "innocent")) as new:
        listed = new.customer("listed")
        assert (listed["status"], open_codes(listed)) == ("applicant", {"sanctions_potential"})
        assert [party["name"] for party in listed["people"]] == [NELL.name]
        assert is_unattended(new.customer("innocent"))
        assert [it.name for it in out_and_in(new, "innocent").standing.also_watched] == [YELENA.name]
        new.publish(XAVER, YELENA)
        new.monitor()
        assert open_codes(new.customer("innocent")) == {"sanctions_potential"}


def test_an_open_case_moves_with_the_book(office):
    office.decide(office.check(ALDER, "casino", business={"description": "A casino"}), "escalate")
    office.check(ALDER, "casino", business={"description": "Tools"})
    office.check(CEDAR, "insolvent")
    office.move_in(MULLER, "sold", people=[owner(NELL)])
    office.drain()
    office.finish(office.answer(office.customer("sold"), owner(YELENA))["run_id"])
    office.check(BIRCH, "clean")
    references = ("casino", "insolvent", "sold", "clean")
    before = [office.customer(reference) for reference in references]
    sheet = written(office, *references)
    assert not any(send(client_of(office), row).is_new for row in imports_of(sheet).values())

    with moved_to_a_new_office(sheet) as new:
        new.monitor(recheck=True)
        casino, insolvent, sold, clean = after = [new.customer(reference) for reference in references]
        assert [it["status"] for it in after] == [it["status"] for it in before]
        assert (open_case(casino)["state"], open_codes(casino)) == ("escalated", {"open_at_import"})
        assert open_codes(insolvent) == open_codes(before[1])
        assert [it["message"].split(":")[0] for it in sold["unresolved"]] == ["owners_changed"]
        assert is_unattended(clean)
        again = written(new, *references)
        assert [it.standing for it in again.entries] == [it.standing for it in sheet.entries]
        assert new.decide(new.result(casino["latest_run_id"]), "approve").is_done
        assert is_unattended(new.customer(new.check_again(casino)))


def test_an_imported_approval_does_not_accept_a_gap_that_was_open(office):
    office.move_in(MULLER, "a", open_concerns=["registration_not_covered: No register is on."])
    office.drain()
    office.monitor(recheck=True)
    assert open_codes(office.customer("a")) == {"registration_not_covered"}


def test_a_rejection_and_a_hold_outlast_the_closure_and_the_move(office):
    rejected, left = office.check(ALDER, "rejected"), office.check(BIRCH, "left")
    office.decide(rejected, "reject")
    for run in (rejected, left):
        assert office.on_customer(run, "closure").is_done
        assert office.on_customer(run, "hold").is_done
    assert office.on_customer(left, "hold", release=True).is_done
    with moved_to_a_new_office(written(office, "rejected", "left")) as new:
        assert [new.customer(it)["on_hold"] for it in ("rejected", "left")] == [True, False]
        assert "previously_rejected" in codes(new.check(ALDER, "again"))
        assert is_unattended(new.customer(new.check(BIRCH, "back")))
