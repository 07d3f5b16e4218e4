"""A list of the firm's own, and the customers that it names."""

import pytest

from kyb.screening.entry import Entry
from kyb.screening.own_lists import pack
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
