"""Ways round a rejection, a verification or a second person, by another reference or a retyped request."""

from dataclasses import replace

import pytest

from kyb_local.demo import Firm
from tests.sequences.acts.base import POLICY
from tests.sequences.cast import (
    ACME,
    ALDER,
    BIRCH,
    EITHER_ACME,
    MULLER,
    NELL,
    OTHER_ACME,
    XAVER,
    YELENA,
    declared,
    fined,
    owner,
)
from tests.sequences.office import ANALYST, APPROVER, Office
from tests.sequences.reading import codes, is_unattended, open_codes, open_hits, outcome

RIDGE = Firm("Quillridge Trading LLC", "9900017", country="US-DE")


def verified(office, firm, reference):
    run = office.check(
        firm, reference, people=[owner(NELL), {"name": "Hans Quillberg", "roles": ["director"]}]
    )
    document = office.attach(run, f"{firm.name}: Nell Harrowgate owns 100%. Hans Quillberg is its director.")
    assert office.on_customer(run, "verification", document_id=document["document_id"]).is_done
    office.drain()
    assert is_unattended(office.customer(run))
    return run


def test_a_rejection_stays_with_an_unidentified_company_when_its_reference_is_used_again(office):
    rejected = office.check(MULLER, "a")
    office.decide(rejected, "reject")
    assert codes(office.check(ALDER, "a")) == {"reference_reused"}
    assert "previously_rejected" in codes(office.check(MULLER, "b"))
    assert office.check(MULLER, "a")["customer_id"] == rejected["customer_id"]


def test_rejecting_the_run_from_before_a_correction_does_not_reject_the_corrected_company(office):
    mistaken, corrected = office.check(MULLER, "a"), office.check(ALDER, "a")
    assert office.decide(mistaken, "reject").status == 409
    assert is_unattended(office.customer(corrected))


def test_a_rejection_does_not_land_on_a_correction_that_is_under_way(office):
    mistaken, correction = office.check(MULLER, "a"), office.start(ALDER, "a")
    office.advance(correction, until="Conclude")
    assert office.decide(mistaken, "reject").status == 409
    assert outcome(office.finish(correction)) == "clear"


def test_a_verification_does_not_land_on_a_correction_that_is_under_way(office):
    mistaken = office.check(MULLER, "a", people=[owner(NELL)])
    document = office.attach(mistaken, f"{MULLER.name}: Nell Harrowgate owns 100%.")
    office.advance(office.start(RIDGE, "a"), until="Conclude")
    refusal = office.on_customer(
        mistaken, "verification", document_id=document["document_id"], despite="Seen."
    )
    assert refusal.status == 409


def test_a_finding_is_known_to_a_twin_although_its_writer_died(office):
    office.outside.report(fined(ALDER))
    office.start(ALDER, "a")
    with office.dying():
        office.drain()
    office.outside.report()
    assert "earlier_finding_open" in codes(office.check(ALDER, "b", fresh=True))


def test_a_rejection_is_still_known_by_the_name_that_was_rejected(office):
    office.decide(office.check(MULLER, "a"), "reject")
    office.check(replace(MULLER, name="Tannbrück Holz GmbH"), "a")
    assert "previously_rejected" in codes(office.check(replace(MULLER, number=None), "b"))


@pytest.mark.parametrize(
    ("name", "number", "is_known"),
    [
        (MULLER.name, "990001", True),
        (MULLER.name, "Amtsgericht München HRB 990001", True),
        (MULLER.name, "HRA 990001", False),
        ("Tannbrück Holz GmbH", "990001", False),
    ],
)
def test_a_rejection_is_known_however_the_number_is_typed(office, name, number, is_known):
    office.decide(office.check(MULLER, "a"), "reject")
    again = office.check(replace(MULLER, name=name, number=number), "b")
    assert ("previously_rejected" in codes(again)) == is_known


def test_a_verification_does_not_clear_another_name_with_the_same_number(office):
    run = verified(office, RIDGE, "a")
    assert outcome(office.check(replace(RIDGE, name="QUILLRIDGE TRADING, L.L.C."), "a")) == "clear"
    assert outcome(office.check(replace(RIDGE, name="Blackfen Munitions Inc"), "a")) != "clear"
    assert office.customer(run)["lapse"] == "The company's name changed."


def test_a_verification_does_not_reach_another_legal_form_through_a_name_with_none(office):
    verified(office, replace(RIDGE, number=None), "a")
    assert outcome(office.check(replace(RIDGE, name="Quillridge Trading", number=None), "a")) == "clear"
    assert outcome(office.check(replace(RIDGE, name="Quillridge Trading Inc", number=None), "a")) != "clear"


def test_a_request_with_no_state_does_not_open_the_customer_to_another_state_s_company(office):
    run = verified(office, RIDGE, "a")
    assert outcome(office.check(replace(RIDGE, country="US"), "a")) == "clear"
    assert office.check(replace(RIDGE, country="US-WY"), "a")["customer_id"] != run["customer_id"]


def test_approving_one_kind_of_insolvency_does_not_approve_the_next(office):
    office.outside.register(replace(ALDER, status="voluntary-arrangement"))
    run = office.check(ALDER, "a")
    office.decide(run, "approve")
    assert is_unattended(office.customer(office.check_again(run)))
    office.outside.register(replace(ALDER, status="liquidation"))
    assert open_codes(office.customer(office.check_again(run))) == {"company_insolvent"}


def test_a_search_that_was_down_at_the_approval_is_made_at_the_next_recheck(office):
    office.outside.down.add("tavily")
    run = office.check(ALDER, "a")
    office.decide(run, "approve")
    office.monitor(recheck=True)
    assert is_unattended(office.customer(run))

    office.outside.down.clear()
    office.outside.report(fined(ALDER))
    office.monitor(recheck=True)
    assert open_codes(office.customer(run)) == {"adverse_finding"}


def test_a_new_reference_does_not_get_round_a_declined_proposal(office):
    office.publish(XAVER)
    first = office.check(ALDER, "a", [XAVER])
    office.on_run(first, "clearances", ANALYST, hit_id=open_hits(first)[0]["id"])
    assert office.decide(first, "approve", ANALYST).is_proposal
    [proposal] = office.customer(first)["proposals"]
    assert office.on_customer(first, f"proposals/{proposal['number']}/refusal", APPROVER).is_done

    second = office.check(ALDER, "b")
    assert outcome(second) == "review"
    assert outcome(office.check(BIRCH, "c")) == "clear"
    assert office.decide(second, "approve", ANALYST).is_proposal
    assert office.decide(second, "approve", APPROVER).is_done
    assert is_unattended(office.customer(office.check_again(second)))


def test_a_new_reference_does_not_get_round_an_escalation(office):
    office.decide(office.check(ALDER, "a"), "escalate", ANALYST)
    assert office.decide(office.check(ALDER, "b"), "approve", ANALYST).is_proposal


def test_checking_again_does_not_accept_an_applicant_whose_approval_takes_two(office):
    office.publish(XAVER)
    run = office.check(ALDER, "a", [XAVER])
    assert office.on_run(run, "clearances", ANALYST, hit_id=open_hits(run)[0]["id"]).is_done
    again = office.check_again(run)
    assert office.customer(run)["status"] == "applicant"

    assert office.decide(again, "approve", ANALYST).is_proposal
    assert office.decide(again, "approve", APPROVER).is_done
    assert is_unattended(office.customer(office.check_again(run)))


def test_checking_again_accepts_an_applicant_whom_one_person_may_approve(office):
    office.publish(XAVER)
    run = office.check(ALDER, "a", [XAVER])
    office.on_run(run, "clearances", hit_id=open_hits(run)[0]["id"])
    assert is_unattended(office.customer(office.check_again(run)))


def test_checking_again_closes_an_active_customer_s_case_once_its_hit_is_cleared(office):
    office.check(ALDER, "a", [XAVER])
    office.publish(XAVER)
    run = office.check(ALDER, "a")
    office.on_run(run, "clearances", ANALYST, hit_id=open_hits(run)[0]["id"])
    assert is_unattended(office.customer(office.check_again(run)))


def test_a_check_is_refused_until_an_interrupted_erasure_is_finished():
    with Office({"KYB_POLICY": str(POLICY)}) as office:
        run = office.check(ALDER, "a")
        office.on_customer(run, "closure")
        with office.dying():
            office.on_customer(run, "erasure")

        refusal = office.post("runs", name=ALDER.name, country="GB", reference="a")
        assert (refusal.status, "Repeat the erasure" in refusal.body["detail"]) == (409, True)
        assert outcome(office.check(BIRCH, "b")) == "clear"
        assert office.on_customer(run, "erasure").is_done
        assert outcome(office.check(ALDER, "a")) == "clear"


def test_a_new_reference_does_not_shed_a_high_rating_by_leaving_out_the_business(office):
    business = {"description": "Cryptocurrency exchange and money transfer", "monthly_volume": 5e6}
    first = office.check(ALDER, "a", business=business | {"currency": "EUR"})
    assert codes(first) == {"rating_high"}
    assert codes(office.check(ALDER, "b")) == {"earlier_finding_open"}
    office.decide(first, "approve")
    assert outcome(office.check(ALDER, "c")) == "clear"


@pytest.mark.parametrize("reference", ["a", "b"])
@pytest.mark.parametrize(("level", "status"), [("high", "applicant"), ("medium", "active")])
def test_a_company_that_a_person_rated_high_does_not_come_back_unseen(office, reference, level, status):
    first = office.check(ALDER, "a")
    office.on_customer(first, "rating", level=level)
    office.on_customer(first, "closure")
    again = office.check(ALDER, reference)
    assert office.customer(again)["status"] == status
    office.decide(again, "approve")
    assert is_unattended(office.customer(office.check_again(again)))


@pytest.mark.parametrize(
    ("business", "expected"),
    [
        ({"description": "A PUB - no gambling on the premises"}, set()),
        ({"description": "Online gambling."}, {"restricted_activity"}),
        ({"mcc": "7995"}, {"restricted_activity"}),
    ],
)
def test_accepting_a_restricted_activity_covers_only_what_showed_it(office, business, expected):
    run = office.check(ALDER, "a", business={"description": "A pub. No gambling on the premises."})
    office.decide(run, "approve")
    office.check(ALDER, "a", business=business)
    assert open_codes(office.customer(run)) == expected


@pytest.mark.parametrize(
    ("meanwhile", "expected"),
    [
        (lambda office, run: None, set()),
        (lambda office, run: office.answer(run, declared(NELL)), set()),
        (lambda office, run: office.answer(run, declared(XAVER)), {"sanctions_potential"}),
        (lambda office, run: [office.check(ACME, "a", [it]) for it in (XAVER, NELL)], {"companies_mixed"}),
        (lambda office, run: office.attach(run, f"Loan from {XAVER.name}."), {"companies_mixed"}),
        (lambda office, run: office.decide(run, "reject"), {"companies_mixed"}),
    ],
    ids=["nothing", "an answer", "a listed person", "one who was replaced", "a document", "a rejection"],
)
def test_correcting_a_choice_sheds_nothing_that_the_applicant_gave(office, meanwhile, expected):
    office.publish(XAVER)
    asked = office.check(EITHER_ACME, "a")
    meanwhile(office, office.finish(office.choose(asked, ACME)["run_id"]))
    office.drain()
    corrected = office.finish(office.choose(asked, OTHER_ACME)["run_id"])
    assert open_codes(office.customer(office.check_again(corrected))) == expected


def test_a_true_match_keeps_its_reference(office):
    office.publish(XAVER)
    asked, other = office.check(EITHER_ACME, "a", [XAVER]), office.check(BIRCH)
    chosen = office.finish(office.choose(asked, ACME)["run_id"])
    office.on_run(chosen, "true-matches", hit_id=open_hits(chosen)[0]["id"])
    assert office.choose(asked, OTHER_ACME).status == 409
    assert office.on_customer(chosen, "reference", to=other["customer_id"]).status == 409
    assert office.customer("a")["status"] == "restricted"


@pytest.mark.parametrize(
    ("rejected", "again", "is_known"),
    [
        ("The Greylock Family Trust", "Greylock Family Trust", True),
        ("Sea View Settlement", "Seaview Settlement", True),
        ("Müllerhof Trust", "Muellerhof Trust", True),
        ("Quay Bros Ltd t/a The Bread Shop", "Quay Brothers Limited", True),
        ("AG Barrowmere", "AG Barrowmere plc", True),
        ("Greylock Fund 1", "Greylock Fund 2", False),
    ],
)
def test_a_rejection_is_known_however_the_name_is_spelt(office, rejected, again, is_known):
    office.decide(office.check(Firm(rejected, None, country="JE"), "a"), "reject")
    assert ("previously_rejected" in codes(office.check(Firm(again, None, country="JE"), "b"))) == is_known


@pytest.mark.parametrize("reference", ["b", None])
@pytest.mark.parametrize(
    ("born", "is_known"), [("1983-10", True), ("1983-01", True), (None, True), ("1960-10", False)]
)
def test_a_sole_trader_is_told_from_a_namesake_by_the_year_of_birth(office, reference, born, is_known):
    def check(reference, person):
        return office.check(
            Firm(NELL.name, None), reference, entity_kind="sole_trader", people=[owner(person)]
        )

    office.decide(check(reference and "a", NELL), "reject")
    assert ("previously_rejected" in codes(check(reference, replace(NELL, born=born)))) == is_known


@pytest.mark.parametrize("person", [XAVER, NELL], ids=["listed", "not"])
@pytest.mark.parametrize(
    ("name", "stated"),
    [
        ("{} Plumbing", {"entity_kind": "sole_trader"}),
        ("The {} Family Trust", {}),
        ("{} e.K.", {}),
        ("Quillridge Ltd", {"trading_names": "{} Plumbing"}),
    ],
)
def test_a_name_that_holds_a_listed_person_s_is_a_hit(office, person, name, stated):
    if "trading_names" in stated:
        stated = {"trading_names": [stated["trading_names"].format(person.name)]}
    office.publish(YELENA)
    run = office.check(Firm(name.format(person.name), None, country="JE"), "a", **stated)
    office.monitor()
    office.publish(YELENA, XAVER)
    office.monitor()
    assert ("sanctions_potential" in open_codes(office.customer(run))) == (person is XAVER)


def test_accepting_that_nobody_owns_a_company_does_not_accept_whoever_is_declared_later(office):
    request = {"name": MULLER.name, "country": "DE", "ends": "listed"}
    request["people"] = [declared(NELL) | {"roles": ["director"]}]
    run = office.post("imports", request=request, standing={"status": "active"}, file="old.csv").body
    assert "ownership_declared_only" in codes(office.finish(run["run_id"]))
    assert is_unattended(office.customer(run))
    office.answer(run, owner(YELENA))
    office.drain()
    assert "owners_changed" in open_codes(office.customer(run))


def test_a_lifted_restriction_leaves_an_applicant_to_a_person_although_its_entry_is_gone(office):
    office.publish(XAVER)
    run = office.check(ALDER, "a", [XAVER])
    office.on_run(run, "true-matches", hit_id=open_hits(run)[0]["id"])
    office.publish(YELENA)
    office.monitor()
    office.on_customer(run, "lifting")
    office.monitor()
    customer = office.customer(run)
    assert (customer["status"], customer["open_case_id"] is not None) == ("applicant", True)
