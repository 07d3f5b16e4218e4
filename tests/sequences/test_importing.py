"""An import accepts what is not known, never what is found, and softens nothing."""

from collections import Counter
from dataclasses import replace

import pytest
from anyascii import anyascii

from kyb_local.demo import Firm, Person
from tests.sequences.cast import (
    ALDER,
    BIRCH,
    CEDAR,
    EITHER_ACME,
    MULLER,
    NELL,
    OTHER_MULLER,
    XAVER,
    YELENA,
    declared,
    owned_by,
    owner,
)
from tests.sequences.office import ANALYST, APPROVER, Office
from tests.sequences.reading import codes, entries, is_unattended, open_codes

XAVERS_ENTRY = {"list": "ofac_sdn", "entry_id": str(90001 + ord("X"))}


def moved_in(office, firm, reference="a", **given):
    reply = office.move_in(firm, reference, **given)
    office.drain()
    return office.customer(reply["customer_id"])


def latest(office, customer):
    return office.result(office.customer(customer)["latest_run_id"])


def test_an_approval_accepts_a_missing_register_until_the_next_review(office):
    customer = moved_in(office, MULLER, by=APPROVER, approved_on="2019-05-02", next_review="2027-03-01")
    assert is_unattended(customer)
    assert "registration_not_covered" in codes(latest(office, customer))
    assert (customer["timeline"][0]["file"], customer["timeline"][0]["by_name"]) == ("old.csv", APPROVER)
    assert not office.events("Case Opened")
    office.wait(40)
    office.monitor()
    assert latest(office, customer)["cause"] == "recheck"
    assert is_unattended(office.customer("a"))
    office.wait(17)
    office.monitor()
    assert "registration_not_covered" in open_codes(office.customer("a"))


@pytest.mark.parametrize(
    ("firm", "people", "code"),
    [
        (CEDAR, [], "company_insolvent"),
        (ALDER, [owner(NELL)], "ownership_discrepancy"),
        (MULLER, [declared(XAVER)], "sanctions_potential"),
        (EITHER_ACME, [], "company_ambiguous"),
        (Firm("NOWHERE LTD", "99000999"), [], "company_not_found"),
    ],
)
def test_what_is_found_opens_a_case(office, firm, people, code):
    office.publish(XAVER)
    customer = moved_in(office, firm, people=people)
    assert customer["status"] == "active"
    assert code in open_codes(customer)
    assert "registration_not_covered" not in open_codes(customer)


def test_only_an_approver_imports_and_twice_changes_nothing(office):
    assert office.move_in(ALDER, "a", ANALYST).status == 403
    for reference in ("a", None):
        first = moved_in(office, ALDER, reference, rating="high")
        assert not office.move_in(ALDER, reference, APPROVER, rating="high")["is_new"]
        assert office.customer(first) == first


def test_a_rating_and_a_review_are_never_softened(office):
    customer = moved_in(office, ALDER, rating="medium", last_review="2026-01-10", next_review="2026-07-10")
    assert (customer["rating"]["level"], customer["next_review_on"]) == ("medium", "2026-07-10")
    assert (
        moved_in(office, BIRCH, "b", rating="high", approved_on="2020-02-03")["next_review_on"]
        == "2021-02-03"
    )
    assert office.get("report")["customers"]["overdue_reviews"] == 2


def test_overdue_reviews_are_worked_off_over_a_month(office):
    for number in range(12):
        moved_in(
            office,
            replace(MULLER, name=f"Firma {number} GmbH", number=f"HRB {number + 1}"),
            str(number),
            next_review="2025-01-01",
        )
    started = Counter()
    for period in range(3):
        office.wait(10)
        office.monitor()
        started[period] = (
            sum(office.customer(str(n))["review_by"] is None for n in range(12)) - started.total()
        )
    assert started.total() == 12
    assert max(started.values()) <= 7


def test_a_cleared_hit_stays_cleared_until_it_is_withdrawn(office):
    office.publish(XAVER)
    customer = moved_in(office, MULLER, people=[declared(XAVER)], cleared_hits=[XAVERS_ENTRY])
    run = latest(office, customer)
    [hit] = run["screening"]["hits"]
    assert (hit["status"], is_unattended(customer)) == ("cleared", True)
    assert office.check_again(run)["screening"]["hits"][0]["status"] == "cleared"
    assert office.on_run(run, "withdrawals", hit_id=hit["id"]).is_done
    office.monitor(recheck=True)
    assert "sanctions_potential" in open_codes(office.customer("a"))


@pytest.mark.parametrize(
    ("cleared", "others"),
    [
        (XAVERS_ENTRY | {"entry_id": "1"}, []),
        (XAVERS_ENTRY | {"party_name": NELL.name}, []),
        (XAVERS_ENTRY, [Person("Xaver Drozvetkine", "1970-04")]),
    ],
)
def test_a_cleared_hit_covers_no_other_entry_or_party(office, cleared, others):
    office.publish(XAVER)
    customer = moved_in(office, MULLER, people=map(declared, [XAVER, *others]), cleared_hits=[cleared])
    assert "sanctions_potential" in open_codes(customer)
    assert not customer["clearances"]


@pytest.mark.parametrize("is_listed_later", [False, True])
def test_a_cleared_hit_waits_for_an_unread_register_and_not_for_a_listing(office, is_listed_later):
    office.outside.register(owned_by(ALDER, XAVER))
    office.publish(YELENA if is_listed_later else XAVER)
    office.outside.down = {"companies_house"}
    moved_in(office, ALDER, people=[owner(XAVER)] if is_listed_later else [], cleared_hits=[XAVERS_ENTRY])
    office.outside.down = set()
    office.publish(XAVER)
    office.wait(1)
    office.monitor()
    assert latest(office, "a")["screening"]["hits"]
    assert ("sanctions_potential" in open_codes(office.customer("a"))) == is_listed_later


@pytest.mark.parametrize("reference", ["a", "b", None])
@pytest.mark.parametrize("is_rejected", [False, True])
def test_a_file_is_no_second_person_for_an_approval(office, reference, is_rejected):
    run = office.check(CEDAR, "a")
    if is_rejected:
        office.decide(run, "reject")
    assert office.move_in(CEDAR, reference, APPROVER, approved_on="2020-01-06").status == 409
    office.check(MULLER, "m")
    assert is_unattended(moved_in(office, MULLER, "m", by=APPROVER, approved_on="2020-01-06"))


def test_a_file_is_no_second_person_for_a_clearance(office):
    office.post("policy", text='[four_eyes]\nalways = ["clear_hit"]', reason="Board.")
    office.check(ALDER, "a", [XAVER])
    office.publish(XAVER)
    office.monitor()
    assert "(clear_hit)" in office.move_in(ALDER, "a", cleared_hits=[XAVERS_ENTRY]).body["detail"]


def test_a_file_clears_no_true_match_under_a_new_reference(office):
    office.publish(XAVER)
    moved_in(office, MULLER, people=[declared(XAVER)], status="restricted", true_matches=[XAVERS_ENTRY])
    assert "true match there" in office.move_in(MULLER, "b", cleared_hits=[XAVERS_ENTRY]).body["detail"]
    assert office.move_in(MULLER, "b", cleared_hits=[XAVERS_ENTRY | {"party_name": NELL.name}]).is_done


def test_a_file_is_no_second_person_for_an_erasure(office):
    office.post("policy", text='[retention]\nerase = "automatic"', reason="Board.")
    office.check(CEDAR, "a")
    ended = {"by": APPROVER, "status": "closed", "ended_on": "2015-01-05"}
    assert office.move_in(CEDAR, "a", **ended).status == 409
    assert office.move_in(ALDER, "b", **ended).is_done


def test_an_applicant_that_comes_in_rated_high_waits_for_a_person(office):
    assert moved_in(office, BIRCH, "b", status="applicant", rating="medium")["status"] == "active"
    customer = moved_in(office, ALDER, status="applicant", rating="high")
    assert (customer["status"], bool(customer["open_case_id"])) == ("applicant", True)
    assert office.decide(latest(office, "a"), "approve").is_done
    assert is_unattended(office.customer("a"))


def test_a_true_match_comes_in_restricted(office):
    office.publish(XAVER)
    customer = moved_in(
        office, MULLER, people=[declared(XAVER)], status="restricted", true_matches=[XAVERS_ENTRY]
    )
    assert (customer["status"], customer["open_case_id"]) == ("restricted", None)
    assert [match["party_name"] for match in customer["true_matches"]] == [XAVER.name]


@pytest.mark.parametrize("status", ["rejected", "closed"])
def test_an_ended_relationship_has_no_case_and_keeps_its_day(office, status):
    twin = office.check(CEDAR, "b")
    customer = moved_in(office, CEDAR, status=status, ended_on="2024-06-03")
    assert (customer["status"], customer["ended_on"], customer["open_case_id"]) == (
        status,
        "2024-06-03",
        None,
    )
    assert ("previously_rejected" in open_codes(office.customer(twin))) == (status == "rejected")


def test_a_spent_quota_delays_the_register_and_neither_screening_nor_onboarding():
    with Office({"KYB_RATE_LIMITS": "companies_house=10/300,tavily=1000/60"}) as office:
        office.publish(XAVER)
        moved_in(office, ALDER, "first")
        began = office.clock.now()
        unread = moved_in(office, BIRCH, "b", people=[owner(BIRCH.owners[0].holder)])
        assert is_unattended(unread)
        assert not unread["imported"]["is_read"]
        assert is_unattended(moved_in(office, CEDAR, "c"))
        listed = moved_in(office, Firm("ACMEWORTH CONSULTING LTD", "99000004"), "d", people=[declared(XAVER)])
        assert open_codes(listed) == {"sanctions_potential"}
        assert office.check(BIRCH, "new")["assessment"]["outcome"] == "clear"
        assert (office.clock.now() - began).total_seconds() < 60
        for _ in range(2):
            office.wait(1)
            office.monitor()
        assert is_unattended(office.customer("b"))
        assert office.customer("b")["imported"]["is_read"]
        assert "company_insolvent" in open_codes(office.customer("c"))


def test_a_batchs_applicant_takes_an_earlier_approval_and_no_later_one(office):
    office.check(MULLER, "a")
    assert office.move_in(MULLER, "a", approved_on="2027-01-04").status == 409
    assert is_unattended(moved_in(office, MULLER, approved_on="2020-01-06"))


def test_a_file_overrules_nobody_and_takes_no_other_companys_reference(office):
    office.decide(office.check(ALDER, "a"), "reject")
    assert (
        "says active where kyb has rejected"
        in office.move_in(ALDER, "a", approved_on="2020-01-06").body["detail"]
    )
    moved_in(office, MULLER, "m")
    assert "another company" in office.move_in(OTHER_MULLER, "m").body["detail"]
    assert NELL.name in office.move_in(MULLER, "m", people=[declared(NELL)]).body["detail"]
    assert "reference_reused" in codes(office.check(OTHER_MULLER, "m"))


def test_what_a_later_request_leaves_unknown_is_not_accepted(office):
    moved_in(office, ALDER)
    office.outside.down = {"companies_house"}
    office.check(ALDER, "a", [NELL], fresh=True)
    office.monitor(recheck=True)
    assert "source_unavailable" in open_codes(office.customer("a"))


def test_the_sweep_starts_the_run_of_an_import_whose_writer_died(office):
    office.publish(XAVER)
    with office.dying():
        office.move_in(MULLER, "a", people=[declared(XAVER)])
    assert not entries(office.customer("a"), "run")
    assert office.post("customers/a/link").status == 409
    office.sweep()
    assert open_codes(office.customer("a")) == {"sanctions_potential"}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Tomčić Dračević", "cp1250"),
        ("Işık Sığırcı", "cp1254"),
        ("Ēriks Ķēniņš", "cp1257"),
        ("Тимур Дравенко", "cp1251"),
    ],
)
def test_a_name_that_was_read_in_the_wrong_code_page_is_not_clear(office, name, encoding):
    office.publish(Person(anyascii(name), "1970-04"))
    run = office.check(ALDER, "a", [Person(name.encode(encoding).decode("cp1252"), "1970-04")])
    assert "sanctions_potential" in codes(run)


def test_an_imported_approval_ends_with_the_relationship(office):
    office.on_customer(moved_in(office, MULLER), "closure")
    office.check(MULLER, "a")
    assert not office.customer("a")["imported"]["approval_stands"]
    assert "registration_not_covered" in open_codes(office.customer("a"))


def test_a_customer_can_be_checked_again_before_its_import_has_started_its_run(office):
    with office.dying():
        office.move_in(ALDER, "a")
    assert office.check_again(office.customer("a"))["assessment"]["outcome"] == "clear"


def test_a_row_waits_for_a_check_of_another_company_under_its_reference(office):
    run_id = office.start(BIRCH, "a", [XAVER])
    office.advance(run_id, until="Conclude")
    assert office.move_in(ALDER, "a", APPROVER, approved_on="2020-03-02").status == 409
    customer = office.customer(office.finish(run_id))
    assert (customer["number"], entries(customer, "import")) == (BIRCH.number, [])


@pytest.mark.parametrize(("answered", "expected"), [(NELL, set()), (YELENA, {"owners_changed"})])
def test_an_approval_does_not_cover_other_owners_where_no_register_names_them(office, answered, expected):
    customer = moved_in(office, MULLER, people=[owner(NELL)])
    office.answer(customer, owner(answered))
    office.drain()
    assert open_codes(office.customer(customer)) == expected


@pytest.mark.parametrize(
    ("lender", "standing", "status", "still_open"),
    [
        (NELL, {"status": "applicant"}, "active", set()),
        (XAVER, {"status": "applicant"}, "applicant", {"document_names_listed_party"}),
        (XAVER, {"status": "active", "cleared_hits": [XAVERS_ENTRY]}, "active", set()),
        (XAVER, {"status": "restricted", "true_matches": [XAVERS_ENTRY]}, "restricted", set()),
    ],
)
def test_an_imports_run_waits_for_the_rows_documents(office, lender, standing, status, still_open):
    office.publish(XAVER)
    request = {"name": ALDER.name, "country": "GB", "number": ALDER.number, "reference": "a"}
    row = {"request": request, "standing": standing, "file": "old.csv"}
    office.post("imports", **row, awaits_documents=True)
    assert office.attach(office.customer("a"), f"Lender: {lender.name}").is_done
    office.drain()
    run = office.finish(office.post("imports", **row)["run_id"])
    customer = office.customer("a")
    assert (customer["status"], open_codes(customer)) == (status, still_open)
    assert customer["run_ids"] == [run["run_id"]]


def test_the_sweep_starts_an_import_whose_documents_never_came(office):
    request = {"name": CEDAR.name, "country": "GB", "number": CEDAR.number, "reference": "a"}
    office.post("imports", request=request, standing={"status": "active"}, file="f", awaits_documents=True)
    office.sweep()
    assert "company_insolvent" in open_codes(office.customer("a"))
