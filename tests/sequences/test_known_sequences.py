"""Sequences that once fooled the customer model. Each asserts only what the rules for a customer demand."""

import io
import zipfile
from dataclasses import replace

import pytest

from tests.sequences.cast import (
    ACME,
    ALDER,
    BIRCH,
    EITHER_ACME,
    JERSEY,
    MULLER,
    NELL,
    OTHER_ACME,
    OTHER_MULLER,
    XAVER,
    YELENA,
    declared,
    filing_late,
    fined,
    owned_by,
    owner,
    unreadable,
)
from tests.sequences.office import ANALYST, APPROVER, OTHER_APPROVER
from tests.sequences.reading import (
    HIT_CODES,
    codes,
    is_current,
    is_unattended,
    open_case,
    open_codes,
    open_hits,
    outcome,
)


def has_hit_in_queue(office, run):
    case = office.queue().get(run["customer_id"])
    return bool(case and HIT_CODES & set(case["reasons"]))


def is_watched(office, person, run):
    """Whether listing the person opens a case for the run's customer."""
    office.publish(person)
    office.monitor()
    return has_hit_in_queue(office, run)


def clear_hits(office, run, by=None):
    for hit in open_hits(run):
        assert office.on_run(run, "clearances", by, hit_id=hit["id"]).is_done


def approved(office, run):
    assert office.decide(run, "approve").is_done
    assert is_unattended(office.customer(run))
    return run


def standing_numbers(office):
    return [each["number"] for each in office.get("customers")["customers"] if is_current(each)]


# ---- A customer is one company for life


@pytest.mark.parametrize("first_to_end", [0, 1])
def test_two_companies_sent_at_once_under_one_reference_are_both_watched(office, first_to_end):
    started = [office.start(ALDER, "a", [XAVER]), office.start(BIRCH, "a")]
    for run_id in started:
        office.advance(run_id, until="Conclude")
    office.advance(started[first_to_end])
    alder, birch = map(office.finish, started)
    assert [office.customer(run)["number"] for run in (alder, birch)] == [ALDER.number, BIRCH.number]
    assert "reference_reused" in codes(alder) | codes(birch)
    assert is_watched(office, XAVER, alder)
    assert not has_hit_in_queue(office, birch)


def test_an_ambiguous_run_gives_its_people_to_no_company_that_was_chosen_before(office):
    office.outside.register(owned_by(ACME, JERSEY))
    chosen = office.finish(office.choose(office.check(EITHER_ACME), ACME)["run_id"])
    again = office.check(EITHER_ACME, declaring=[NELL])
    assert again["customer_id"] != chosen["customer_id"]
    office.finish(office.choose(again, OTHER_ACME)["run_id"])

    first = office.customer(chosen)
    assert (first["number"], first["people"]) == (ACME.number, [])
    assert "ownership_gap" in open_codes(first)
    office.monitor(recheck=True)
    assert len(office.customer(chosen)["run_ids"]) > len(first["run_ids"])


def test_rejecting_an_ambiguous_run_leaves_a_company_that_was_chosen_before_alone(office):
    chosen = office.finish(office.choose(office.check(EITHER_ACME), ACME)["run_id"])
    assert office.decide(office.check(EITHER_ACME, declaring=[NELL]), "reject").is_done
    assert office.customer(chosen)["status"] == "active"


@pytest.mark.parametrize("reference", ["a", None])
def test_correcting_a_choice_twice_leaves_the_last_company_standing(office, reference):
    asked = office.check(EITHER_ACME, reference)
    for firm in (ACME, OTHER_ACME, ACME):
        office.finish(office.choose(asked, firm)["run_id"])
        assert standing_numbers(office) == [firm.number]
        assert not reference or office.customer(reference)["number"] == firm.number


@pytest.mark.parametrize(
    "strangers", [[MULLER], [BIRCH], [BIRCH, ALDER]], ids=["unknown", "other", "and back"]
)
def test_another_company_under_a_used_reference_changes_nothing_there(office, strangers):
    alder = office.check(ALDER, "a", [XAVER])
    stranger, *_ = (office.check(firm, "a", [NELL] if firm != ALDER else ()) for firm in strangers)
    assert stranger["customer_id"] != alder["customer_id"]
    assert "reference_reused" in codes(stranger)

    office.monitor(recheck=True)
    customer = office.customer("a")
    assert (customer["customer_id"], customer["number"]) == (alder["customer_id"], ALDER.number)
    assert [party["name"] for party in customer["people"]] == [XAVER.name]
    assert is_watched(office, XAVER, alder)


def test_a_mistaken_reuse_of_a_reference_keeps_the_trading_names(office):
    office.check(ALDER, "a", trading_names=["Zorvik"])
    office.check(BIRCH, "a")
    office.check(ALDER, "a")
    assert office.customer("a")["trading_names"] == ["Zorvik"]


def test_a_reference_whose_company_was_never_identified_takes_a_corrected_request(office):
    mistyped = office.check(replace(ALDER, name="Aldrkwoit Tuuls Ltd", number=None), "a")
    corrected = office.check(ALDER, "a")
    assert (corrected["customer_id"], outcome(corrected)) == (mistyped["customer_id"], "clear")
    assert is_unattended(office.customer("a"))


def test_a_company_keeps_its_customer_through_an_outage(office):
    first = office.check(ALDER, "a")
    office.outside.down.add("companies_house")
    during = office.check(ALDER, "a", fresh=True)
    assert during["customer_id"] == first["customer_id"]
    assert "reference_reused" not in codes(during)


def test_a_rejection_lands_on_the_company_of_its_run(office):
    birch, alder = office.check(BIRCH, "a"), office.check(ALDER, "a")
    assert office.decide(birch, "reject").is_done
    assert office.customer(birch)["status"] == "rejected"
    assert is_current(office.customer(alder))
    assert "previously_rejected" in codes(office.check(BIRCH, "b"))
    assert "previously_rejected" not in codes(office.check(ALDER, "c"))


def test_namesakes_with_different_numbers_and_no_register_are_two_customers(office):
    first, other, first_again = (office.check(firm) for firm in (MULLER, OTHER_MULLER, MULLER))
    assert first["customer_id"] == first_again["customer_id"] != other["customer_id"]


# ---- Watching only grows


@pytest.mark.parametrize("first_to_end", [0, 1])
def test_a_person_declared_in_one_of_two_overlapping_requests_is_watched(office, first_to_end):
    started = [office.start(ALDER, "a", [XAVER]), office.start(ALDER, "a")]
    for run_id in started:
        office.advance(run_id, until="Conclude")
    office.advance(started[first_to_end])
    assert is_watched(office, XAVER, office.finish(started[1]))


def test_a_person_who_was_replaced_is_watched_for_two_years(office):
    office.check(ALDER, "a", [XAVER])
    replaced = office.check(ALDER, "a", [NELL])
    office.wait(days=700)
    office.monitor()
    assert is_watched(office, XAVER, replaced)


def test_a_person_who_was_replaced_over_two_years_ago_is_not_watched(office):
    office.check(ALDER, "a", [XAVER])
    replaced = office.check(ALDER, "a", [NELL])
    office.wait(days=800)
    office.monitor()
    assert not is_watched(office, XAVER, replaced)


@pytest.mark.parametrize("days", [0, 800])
def test_a_hit_returns_with_an_entry_that_a_list_had_lost(office, days):
    office.publish(XAVER)
    office.check(ALDER, "a", [XAVER])
    replaced = office.check(ALDER, "a", [NELL])
    office.wait(days)
    office.publish()
    office.monitor()
    assert is_watched(office, XAVER, replaced)


def test_a_hit_follows_an_entry_that_changes_its_id(office):
    office.publish(XAVER)
    office.check(ALDER, "a", [XAVER])
    replaced = office.check(ALDER, "a", [NELL])
    office.publish(XAVER, first_id=95001)
    office.check(ALDER, "a")
    office.monitor()
    assert has_hit_in_queue(office, replaced)


def test_an_answer_that_comes_before_the_pass_takes_nobody_out_of_screening(office):
    first = office.check(ALDER, "a", people=[owner(XAVER)])
    office.publish(XAVER)
    office.finish(office.answer(first, owner(*ALDER.officers))["run_id"])
    office.monitor()
    assert has_hit_in_queue(office, first)


def test_an_owner_whom_the_register_stops_naming_is_watched_after_the_gap_is_approved(office):
    office.outside.register(owned_by(ALDER, XAVER))
    first = office.check(ALDER, "a")
    office.outside.register(replace(ALDER, owners=[]))
    approved(office, office.check_again(first))
    office.monitor(recheck=True)
    assert is_watched(office, XAVER, first)


def test_an_owner_who_is_named_after_an_approved_gap_is_a_change(office):
    office.outside.register(replace(ALDER, owners=[]))
    first = approved(office, office.check(ALDER, "a"))
    office.outside.register(owned_by(ALDER, NELL))
    assert "owners_changed" in codes(office.check_again(first))


@pytest.mark.parametrize("mark", [False, True])
def test_no_metadata_turns_monitoring_off(office, mark):
    sent = {"name": ALDER.name, "country": "GB", "people": [declared(XAVER)], "metadata": {"kyb_demo": mark}}
    reply = office.post("runs", **sent)
    assert reply.is_refused or is_watched(office, XAVER, office.finish(reply["run_id"]))


def test_a_customer_whose_rejection_is_overturned_is_screened_before_it_is_left_active(office):
    run = office.check(ALDER, "a", [XAVER])
    office.decide(run, "reject")
    office.publish(XAVER)
    office.monitor()
    office.decide(run, "approve")
    office.sweep()
    assert not is_unattended(office.customer(run))


# ---- A concern is keyed by its code and what it is about


def test_approving_one_unread_page_does_not_approve_another(office):
    office.outside.report(unreadable(ALDER, "first"))
    first = office.check(ALDER, "a")
    assert "page_not_read" in codes(first)
    approved(office, first)
    office.check_again(first)
    assert is_unattended(office.customer(first))

    office.outside.report(unreadable(ALDER, "second"))
    office.check_again(first)
    assert "page_not_read" in open_codes(office.customer(first))


def test_an_approved_concern_stays_approved_when_its_wording_changes(office):
    office.outside.register(owned_by(ALDER, JERSEY))
    first = approved(office, office.check(ALDER, "a"))
    office.outside.register(owned_by(ALDER, replace(JERSEY, name="CORVANE TRUSTEES LTD")))
    again = office.check_again(first)
    assert first["assessment"]["reasons"] != again["assessment"]["reasons"]
    assert is_unattended(office.customer(first))


def test_a_finding_that_a_later_run_does_not_see_waits_for_a_person(office):
    office.outside.report(fined(ALDER))
    first = office.check(ALDER, "a")
    office.outside.report()
    assert outcome(office.check_again(first)) != "clear"
    assert "adverse_finding" in open_codes(office.customer(first))


# ---- An act takes effect or is refused


def test_lowering_a_rating_does_not_get_round_the_second_person(office):
    run = office.check(ALDER, "a")
    office.on_customer(run, "rating", level="high")
    office.outside.register(filing_late(ALDER))
    run = office.check_again(run)
    assert office.decide(run, "approve", APPROVER).is_proposal
    office.on_customer(run, "rating", APPROVER, level="low")
    assert not office.decide(run, "approve", APPROVER).is_done
    assert open_case(office.customer(run))

    office.decide(run, "approve", OTHER_APPROVER)
    assert is_unattended(office.customer(run))


@pytest.mark.parametrize("is_declined", [True, False])
def test_checking_again_does_not_get_round_the_second_person(office, is_declined):
    office.publish(XAVER)
    run = office.check(ALDER, "a", [XAVER])
    clear_hits(office, run, ANALYST)
    assert office.decide(run, "approve", ANALYST).is_proposal
    if is_declined:
        [proposal] = office.customer(run)["proposals"]
        assert office.on_customer(run, f"proposals/{proposal['number']}/refusal", APPROVER).is_done
    office.check_again(run)
    customer = office.customer(run)
    assert (customer["status"], bool(open_case(customer))) == ("applicant", True)


def test_an_old_run_does_not_revive_a_customer_that_was_closed_and_rejected(office):
    run = office.check(ALDER, "a")
    office.on_customer(run, "closure")
    office.decide(run, "reject")
    ended = office.customer(run)
    assert office.decide(run, "approve").status == 409
    after = office.customer(run)
    assert (after["status"], after["retain_until"]) == (ended["status"], ended["retain_until"])


def test_checking_a_closed_customer_again_does_not_reopen_it(office):
    run = office.check(ALDER, "a")
    closed = office.on_customer(run, "closure")
    office.post("customers/a/runs")
    office.drain()
    after = office.customer(run)
    assert (after["status"], after["retain_until"]) == ("closed", closed["retain_until"])


def test_a_batch_does_not_reuse_the_verdict_of_a_customer_that_was_closed_since(kyb, tmp_path):
    sheet = tmp_path / "book.csv"
    sheet.write_text(f"Name,Country,Reference\n{MULLER.name},DE,m\n", encoding="utf-8")
    kyb("batch", sheet, "--out", tmp_path / "results.csv")
    assert kyb("customers", "close", "m", "--reason", "They left.").code == 0
    kyb("batch", sheet, "--out", tmp_path / "results.csv")
    assert kyb("customers", "show", "m", "--json").json["status"] == "applicant"


def test_closing_a_rejected_customer_does_not_restart_its_retention(office):
    run = office.check(ALDER, "a")
    office.decide(run, "reject")
    retain_until = office.customer(run)["retain_until"]
    office.wait(days=400)
    office.on_customer(run, "closure")
    assert office.customer(run)["retain_until"] == retain_until


def test_an_approval_over_an_uncleared_hit_is_refused_and_leaves_no_trace(office):
    office.publish(XAVER)
    run = office.check(ALDER, "a", [XAVER])
    before = office.customer(run)
    refusal = office.decide(run, "approve")
    assert (refusal.status, "clear" in refusal.body["detail"].lower()) == (409, True)
    assert office.customer(run)["timeline"] == before["timeline"]
    assert office.events("Decision Recorded") == []


def test_clearing_the_last_hit_makes_the_case_ready_with_no_new_run(office):
    office.outside.register(replace(ALDER, officers=[*ALDER.officers, XAVER, YELENA]))
    office.publish(XAVER, YELENA)
    run = office.check(ALDER, "a")
    for hit, is_last in zip(open_hits(run), (False, True), strict=True):
        office.on_run(run, "clearances", hit_id=hit["id"])
        assert office.queue()[run["customer_id"]]["ready"] is is_last
    assert office.customer(run)["status"] == "applicant"
    approved(office, run)
    assert office.customer(run)["run_ids"] == [run["run_id"]]


def test_dismissing_held_cases_has_those_customers_read_at_the_next_pass(office):
    firms = [ALDER, BIRCH, ACME]
    for firm in firms:
        office.check(firm, firm.number)
        office.outside.register(replace(firm, owners=[]))
    office.monitor(recheck=True)
    assert all(office.customer(firm.number)["held_since"] for firm in firms)
    office.monitor("releases", reason="The register served bad data.", dismiss=True)
    office.monitor()
    assert [len(office.customer(firm.number)["run_ids"]) for firm in firms] == [3, 3, 3]


# ---- A verdict is worked out against the timeline that it is appended to


@pytest.mark.parametrize("moment", ["before it concludes", "as it is stored"])
def test_a_run_is_not_clear_once_an_overlapping_run_has_found_a_hit(office, moment):
    office.publish(XAVER)
    declaring, silent = office.start(ALDER, "a", [XAVER]), office.start(ALDER, "a")
    office.advance(silent, until="Conclude")
    if moment == "before it concludes":
        office.advance(declaring)
    else:
        office.before_entry = lambda: office.advance(declaring)
    office.advance(silent)
    assert outcome(office.finish(silent)) != "clear"


def test_a_run_is_not_clear_when_a_rejection_lands_as_it_is_stored(office):
    first = office.check(ALDER, "a")
    second = office.start(ALDER, "a")
    office.advance(second, until="Conclude")
    office.before_entry = lambda: office.decide(first, "reject")
    assert "previously_rejected" in codes(office.finish(second))
    assert office.customer(first)["status"] == "rejected"


# ---- What follows from an entry is finished if its writer dies


def test_a_run_ends_although_the_run_before_it_died_just_after_its_entry(office):
    died = office.start(ALDER, "a")
    with office.dying():
        office.drain()
    assert outcome(office.check(ALDER, "a")) == "clear"
    office.sweep()
    assert outcome(office.result(died)) == "clear"


def test_a_customer_is_watched_although_the_writer_of_its_overturn_died(office):
    run = office.check(ALDER, "a", [XAVER])
    office.decide(run, "reject")
    with office.dying():
        office.decide(run, "approve")
    office.sweep()
    assert [event["decision"] for event in office.events("Decision Recorded")] == ["reject", "approve"]
    assert is_watched(office, XAVER, run)


def test_a_case_reaches_the_queue_although_the_writer_of_its_withdrawal_died(office):
    office.publish(XAVER)
    run = office.check(ALDER, "a", [XAVER])
    clear_hits(office, run)
    approved(office, run)
    with office.dying():
        office.on_run(run, "withdrawals", hit_id=open_hits(run)[0]["id"])
    office.sweep()
    assert has_hit_in_queue(office, run)
    assert len({event["case_id"] for event in office.events("Case Opened")}) == 2


def test_an_answer_is_screened_although_its_writer_died(office):
    office.publish(XAVER)
    run = office.check(MULLER, "m")
    with office.dying():
        office.answer(run, owner(XAVER))
    office.sweep()
    assert has_hit_in_queue(office, run)


@pytest.mark.parametrize("state", ["Identify", "Screen", "Conclude"])
def test_a_person_is_screened_although_the_check_that_declared_them_was_killed(office, state):
    office.publish(XAVER)
    run_id = office.start(ALDER, "a", [XAVER])
    office.advance(run_id, until=state)
    office.workflows.executions[run_id].status = "ABORTED"
    office.sweep()
    office.monitor()
    assert has_hit_in_queue(office, office.result(run_id))


@pytest.mark.parametrize("act", ["dismissal", "decision"])
def test_the_latest_run_s_bundle_holds_the_acts_that_bear_on_it(office, act):
    office.outside.report(fined(ALDER))
    older = office.check(ALDER, "a")
    latest = office.check_again(older)
    if act == "dismissal":
        about = {"finding_id": latest["research"]["findings"][0]["id"]}
        reasons = ["Another company altogether.", "It is this one after all."]
        for route, reason in zip(("dismissals", "reinstatements"), reasons, strict=True):
            assert office.post(f"runs/{latest['run_id']}/{route}", reason=reason, **about).is_done
    else:
        reasons = ["The fine is too recent."]
        assert office.post(f"runs/{older['run_id']}/decisions", decision="reject", reason=reasons[0]).is_done

    url = office.post(f"runs/{latest['run_id']}/exports", format="bundle")["url"]
    with zipfile.ZipFile(io.BytesIO(office.buckets.objects[url])) as bundle:
        records = b"".join(bundle.read(name) for name in bundle.namelist() if ".json" in name)
    assert [reason for reason in reasons if reason.encode() not in records] == []


# ---- What is known of a company is known under all its references


@pytest.mark.parametrize(("first", "second"), [("a", None), (None, "a"), ("a", "b")])
def test_an_open_hit_on_a_declared_person_is_known_under_another_reference(office, first, second):
    office.publish(XAVER)
    office.check(ALDER, first, [XAVER])
    twin = office.check(ALDER, second)
    assert outcome(twin) != "clear"
    assert not is_unattended(office.customer(twin))
    assert outcome(office.check(BIRCH)) == "clear"


def test_an_undecided_finding_is_known_under_another_reference(office):
    office.outside.report(fined(ALDER))
    office.check(ALDER)
    office.outside.report()
    assert outcome(office.check(ALDER, "a", fresh=True)) != "clear"


def test_a_rejection_reaches_an_active_twin_without_waiting_for_its_recheck(office):
    rejected, twin, stranger = office.check(ALDER, "a"), office.check(ALDER, "b"), office.check(BIRCH, "c")
    office.decide(rejected, "reject")
    office.sweep()
    assert not is_unattended(office.customer(twin))
    assert is_unattended(office.customer(stranger))


def test_an_earlier_request_does_not_correct_a_later_one(office):
    slow = office.start(ALDER, "a")
    office.advance(office.start(MULLER, "a"))
    assert office.finish(slow)["customer_id"] != office.customer("a")["customer_id"]
    assert (office.customer("a")["name"], office.customer("a")["company"]) == (MULLER.name, None)
