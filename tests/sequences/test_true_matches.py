"""A true match restricts a company until it is lifted, and nothing else ends that."""

import pytest

from kyb_local.demo import Person
from tests.sequences.cast import ACME, ALDER, EITHER_ACME, OTHER_ACME, XAVER, YELENA, filing_late
from tests.sequences.office import ANALYST, APPROVER
from tests.sequences.reading import codes, open_codes, open_hits, outcome


def confirm(office, run):
    return office.on_run(run, "true-matches", ANALYST, hit_id=open_hits(run)[0]["id"])


def standing(customer):
    return customer["status"], customer["rating"]["level"]


@pytest.fixture
def run(office):
    office.publish(XAVER)
    return office.check(ALDER, "a", [XAVER, YELENA])


def test_a_true_match_restricts_announces_and_goes_on_watching(office, run):
    assert standing(confirm(office, run)) == ("restricted", "high")
    [event] = office.events("Match Confirmed")
    assert (event["reference"], event["status"], "Drozvetkin" in str(event)) == ("a", "restricted", False)
    office.monitor(recheck=True)
    assert office.queue() == {}

    office.publish(XAVER, YELENA)
    office.monitor()
    [concern] = office.customer(run)["unresolved"]
    assert YELENA.name in concern["message"]


def test_nothing_but_lifting_ends_it(office, run):
    confirm(office, run)
    refused = [
        office.decide(run, "approve"),
        office.on_run(run, "clearances", hit_id=open_hits(run)[0]["id"]),
        office.on_customer(run, "closure"),
        office.on_customer(run, "rating", level="low"),
        office.on_customer(run, "erasure"),
    ]
    assert [reply.status for reply in refused] == [409] * 5
    assert office.decide(run, "reject").is_done
    office.publish(YELENA)
    office.publish()
    later = office.check(ALDER, "a", [YELENA])
    assert (outcome(later), "true_match" in codes(later)) == ("review", True)
    assert standing(office.customer(run)) == ("restricted", "high")


@pytest.mark.parametrize("is_lifted", [True, False])
def test_a_delisting_is_put_before_a_person_once(office, run, is_lifted):
    confirm(office, run)
    office.monitor()
    assert office.queue() == {}
    office.publish(Person("Ossian Tarrowby"))
    office.monitor()
    assert [case["reasons"] for case in office.queue().values()] == [["true_match_delisted"]]
    told = office.customer(run)
    office.monitor()
    assert (told["status"], office.customer(run)["run_ids"]) == ("restricted", told["run_ids"])

    if is_lifted:
        assert "true_match_delisted" not in open_codes(office.on_customer(run, "lifting"))
        office.monitor()
        assert open_codes(office.customer(run)) == set()
    else:
        office.decide(office.result(told["latest_run_id"]), "reject")
        office.monitor(recheck=True)
        assert (office.customer(run)["status"], office.queue()) == ("restricted", {})


def test_the_rest_of_the_case_stays_open_until_a_rejection_and_returns_with_the_lifting(office):
    office.publish(XAVER)
    office.outside.register(filing_late(ALDER))
    run = office.check(ALDER, "a", [XAVER])
    assert open_codes(confirm(office, run)) == {"filings_overdue"}
    office.decide(run, "reject")
    office.monitor(recheck=True)
    assert office.queue() == {}
    lifted = office.on_customer(run, "lifting")
    assert lifted["status"] == "rejected"
    assert {it["code"] for it in lifted["unresolved"]} == {"filings_overdue", "sanctions_potential"}


def test_it_holds_under_every_reference_and_two_people_lift_it(office):
    earlier = office.check(ALDER, "earlier")
    office.publish(XAVER)
    run = office.check(ALDER, "a", [XAVER])
    confirm(office, run)
    later = office.check(ALDER, "later")
    family = (earlier, run, later)
    assert {standing(office.customer(each)) for each in family} == {("restricted", "high")}

    assert office.on_customer(later, "lifting", APPROVER).is_proposal
    [proposal] = office.customer(later)["proposals"]
    confirmation = f"proposals/{proposal['number']}/confirmation"
    assert office.on_customer(later, confirmation, APPROVER).is_refused
    assert office.on_customer(later, confirmation, "other approver").is_done
    assert {office.customer(each)["status"] for each in family} == {"applicant"}
    assert open_codes(office.customer(run)) == {"sanctions_potential"}


def test_a_rejected_customer_is_watched_again_once_its_hit_is_confirmed(office, run):
    office.decide(run, "reject")
    customer = confirm(office, run)
    assert (customer["status"], customer["retain_until"], customer["held_since"]) == (
        "restricted",
        None,
        None,
    )


def test_a_match_on_an_ambiguous_company_restricts_no_namesake(office):
    earlier = office.check(ACME, "earlier")
    office.publish(XAVER)
    confirm(office, office.check(EITHER_ACME, "a", [XAVER]))
    later = office.check(OTHER_ACME, "later")
    assert [office.customer(run)["status"] for run in (earlier, later)] == ["active", "applicant"]
    assert "true_match" in open_codes(office.customer(later))


def test_a_restriction_reaches_a_twin_whose_writer_died(office, run):
    office.start(ALDER, "b")
    with office.dying():
        office.drain()
    confirm(office, run)
    office.sweep()
    assert office.customer("b")["status"] == "restricted"
