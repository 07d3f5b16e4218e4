"""The book is narrowed in a list, and written as rows that an import reads back."""

from pathlib import Path

import pytest

from kyb.batch.book import read_book
from kyb.batch.book_rows import as_table, rows_of
from kyb.domain.run.request import Request
from kyb.spreadsheet.table import GivenFile
from kyb.spreadsheet.writing import file_content
from tests.sequences.cast import ALDER, BIRCH, MULLER, XAVER, YELENA
from tests.sequences.client import client_of
from tests.sequences.reading import open_hits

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


def out_and_in(office, reference, suffix=".csv"):
    rows = list(rows_of(client_of(office).customer(reference), ()))
    sheet = read_book(GivenFile(Path(f"book{suffix}"), file_content(as_table(rows), suffix)), {})
    assert [entry.error for entry in sheet.entries if entry.error] == []
    return sheet.entries[0]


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
