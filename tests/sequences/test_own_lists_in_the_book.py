"""A list of the firm's own, and the customers that it names."""

from pathlib import Path

import pytest

from kyb.screening.entry import Entry
from kyb.screening.own_lists import pack
from kyb.spreadsheet.entries import read_entries
from kyb.spreadsheet.table import GivenFile
from tests.sequences.cast import ALDER, BIRCH
from tests.sequences.office import ANALYST, APPROVER, Office
from tests.sequences.reading import codes, open_codes, outcome

PERPETUA = Entry(id="1", kind="unknown", names=("Perpetua Glassbrook",), topic="own_list")
OTHER = Entry(id="2", kind="unknown", names=("Ossian Tarrowby",), topic="own_list")


def load(office, *entries):
    upload = office.post("list-uploads")
    office.buckets.objects[upload["url"]] = pack(entries)
    assert office.post("lists/deny/editions", upload_id=upload["upload_id"]).is_done


def test_a_change_reaches_the_book_and_so_does_a_removal(office):
    load(office, OTHER)
    alder, birch = office.check(ALDER, "a"), office.check(BIRCH, "b")
    office.monitor()
    load(office, OTHER, PERPETUA)
    office.monitor()
    assert [open_codes(office.customer(run)) for run in (alder, birch)] == [{"own_list_potential"}, set()]

    assert office.post("lists/deny/removal", ANALYST).status == 403
    office.post("lists/deny/removal")
    office.monitor()
    assert (office.customer(alder)["status"], office.queue()) == ("active", {})


def test_an_own_list_never_goes_stale_and_its_hits_are_cleared_like_any_other(office):
    load(office, PERPETUA)
    office.wait(days=400)
    run = office.check(ALDER, "a")
    assert codes(run) & {"own_list_potential", "sanctions_list_unavailable"} == {"own_list_potential"}
    office.on_run(run, "clearances", hit_id=run["screening"]["hits"][0]["id"])
    load(office, OTHER, PERPETUA)
    assert outcome(office.check_again(run)) == "clear"


@pytest.mark.parametrize(("console", "status"), [("on", "applicant"), ("off", "active")])
def test_removing_a_list_does_not_accept_an_applicant_whose_approval_takes_two(console, status):
    with Office({"KYB_CONSOLE": console}) as office:
        load(office, PERPETUA)
        run = office.check(ALDER, "a")
        assert office.post("lists/deny/removal", APPROVER).is_done
        office.monitor()
        customer = office.customer(run)
        assert (customer["status"], open_codes(customer)) == (status, set())


def load_rows(office, *lines):
    entries, _ = read_entries(GivenFile(Path("deny.csv"), "\n".join(lines).encode()))
    load(office, *entries)


def test_a_listed_account_is_found_under_any_name(office):
    iban, other = "GB82WEST12345698765432", "GB33BUKB20201555555555"
    load_rows(office, "Name,IBAN", "Ossian Tarrowby,")
    office.check(ALDER, "a", iban=iban)
    office.monitor()
    load_rows(office, "Name,IBAN", "Ossian Tarrowby,gb82 west 1234 5698 7654 32")
    office.monitor()
    assert "own_list_potential" in open_codes(office.customer("a"))
    assert "own_list_potential" not in codes(office.check(BIRCH, "b", iban=other))


def test_an_edited_row_has_not_left_the_list(office):
    header, other = "Name,Date of birth", "Ossian Tarrowby,"
    load_rows(office, header, other, "Perpetua Glassbrook,")
    run = office.check(ALDER, "a")
    assert office.on_run(run, "true-matches", hit_id=run["screening"]["hits"][0]["id"]).is_done
    for edited, expected in (
        ("Perpetua Glassbrook,1970", set()),
        ("Nell Harrowgate,", {"true_match_delisted"}),
    ):
        load_rows(office, header, other, edited)
        office.monitor()
        assert open_codes(office.customer("a")) == expected


def test_namesakes_on_a_list_stay_apart():
    rows = b"Name,Date of birth\nOssian Tarrowby,1961\nOssian Tarrowby,\nOssian Tarrowby,1961"
    entries, _ = read_entries(GivenFile(Path("deny.csv"), rows))
    assert sorted({entry.id: entry.birth_dates for entry in entries}.values()) == [(), ("1961",)]
