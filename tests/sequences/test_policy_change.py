"""A policy is tried on the book, put in force, and applied by a pass."""

import pytest

from kyb_cli.output import console
from kyb_cli.views.policy import in_force_view
from tests.sequences.cast import ALDER, BIRCH, JERSEY, XAVER, filing_late, fined, owned_by
from tests.sequences.office import ANALYST, APPROVER, OTHER_APPROVER, REASON, Office
from tests.sequences.reading import entries, open_case, open_codes, outcome

FIRST = 'version = "first"'


def clearing(*codes):
    return "".join(f'[reasons.{code}]\noutcome = "clear"\nrisk = "low"\n' for code in codes)


def preview(office, text):
    return {each["reference"]: each for each in office.post("policy/previews", text=text)["changes"]}


def adopt(office, text):
    """Gives the preview, once a pass has applied the policy."""
    foreseen = preview(office, text)
    assert office.post("policy", text=text, reason=REASON).is_done
    office.monitor()
    assert preview(office, text) == {}
    return foreseen


def test_a_stricter_policy_opens_the_cases_that_its_preview_named_and_starts_no_run(office):
    adopt(office, clearing("filings_overdue"))
    office.outside.register(filing_late(ALDER))
    late, _ = office.check(ALDER, "late"), office.check(BIRCH, "punctual")
    assert outcome(late) == "clear"
    written = dict(office.written)
    [change] = preview(office, FIRST).values()
    assert (change["reference"], change["before"]["outcome"], change["after"]["outcome"]) == (
        "late",
        "clear",
        "review",
    )
    assert change["why"] == ["filings_overdue goes from clear (low risk) to review (medium risk)."]
    assert office.written == written

    adopt(office, FIRST)
    customer = office.customer("late")
    assert (open_case(customer)["cause"], open_codes(customer)) == ("policy_change", {"filings_overdue"})
    assert [entry["kind"] for entry in customer["timeline"]] == ["run", "policy"]
    assert office.customer("punctual")["last_entry"] == 1
    assert office.decide(late, "approve").is_done
    office.monitor()
    office.monitor(recheck=True)
    assert office.queue() == {}


def test_a_laxer_policy_closes_what_was_unknown_and_nothing_that_was_found(office):
    office.outside.register(filing_late(ALDER))
    office.outside.register(owned_by(BIRCH, JERSEY))
    office.check(ALDER, "found"), office.check(BIRCH, "unknown")
    foreseen = adopt(office, clearing("filings_overdue", *open_codes(office.customer("unknown"))))
    assert {name: it["after"]["case_open"] for name, it in foreseen.items()} == {
        "found": True,
        "unknown": False,
    }
    assert open_codes(office.customer("found")) == {"filings_overdue"}
    accepted = office.customer("unknown")
    assert (accepted["status"], accepted["open_case_id"]) == ("active", None)
    adopt(office, FIRST)
    assert "ownership_gap" in open_codes(office.customer("unknown"))


@pytest.mark.parametrize("keeps_it", ["an escalation", "acceptance by a person"])
def test_a_laxer_policy_takes_no_decision_away_from_a_person(office, keeps_it):
    office.outside.register(owned_by(BIRCH, JERSEY))
    run = office.check(BIRCH, "b")
    text = clearing(*open_codes(office.customer("b")))
    if keeps_it == "an escalation":
        office.decide(run, "escalate")
    else:
        text += '[decisions]\nacceptance = "person"'
    assert adopt(office, text)["b"]["after"]["case_open"]
    assert (office.customer("b")["status"], open_case(office.customer("b"))["ready"]) == ("applicant", True)


def test_a_finding_counts_although_a_recheck_was_spared_its_research(office):
    adopt(office, clearing("adverse_finding"))
    office.outside.report(fined(ALDER))
    office.check(ALDER, "a")
    office.monitor(recheck=True)
    assert not entries(office.customer("a"), "run")[-1]["researched"]
    adopt(office, FIRST)
    assert open_codes(office.customer("a")) == {"adverse_finding"}


def test_a_hit_that_a_policy_brings_up_must_be_cleared_before_an_approval(office):
    adopt(office, clearing("sanctions_potential", "sanctions_confirmed"))
    office.publish(XAVER)
    run = office.check(ALDER, "a", [XAVER])
    adopt(office, FIRST)
    assert "clear it first" in office.decide(run, "approve").body["detail"]


def test_a_rating_rises_as_a_new_run_would_have_it_and_never_falls(office):
    office.check(ALDER, "resold", metadata={"channel": "reseller"})
    office.check(BIRCH, "direct", metadata={"channel": "direct"})
    text = '[[rating.factors]]\nfield = "metadata.channel"\none_of = ["reseller"]\npoints = 6'
    [change] = adopt(office, text).values()
    customer = office.customer("resold")
    assert (change["before"]["rating"], change["after"]["rating"]) == ("low", "high")
    assert customer["next_review_on"] == change["after"]["next_review_on"] == "2028-01-04"
    assert open_codes(customer) == {"rating_high"}
    office.check_again(customer)
    checked = office.customer("resold")
    assert (checked["rating"], open_case(checked)["concerns"]) == (
        customer["rating"],
        open_case(customer)["concerns"],
    )
    adopt(office, FIRST)
    assert office.customer("resold")["rating"]["level"] == "high"


def test_a_shorter_period_moves_the_review_and_writes_no_entry(office):
    office.check(ALDER, "a")
    change = adopt(office, "[reviews]\nlow = 24")["a"]
    assert (change["before"]["next_review_on"], change["after"]["next_review_on"]) == (
        "2032-01-04",
        "2029-01-04",
    )
    assert office.customer("a")["last_entry"] == 1


def test_only_an_approver_sets_a_policy_and_only_a_valid_one(office):
    assert office.post("policy", ANALYST, text=FIRST, reason=REASON).status == 403
    refused = office.post("policy", APPROVER, text=clearing("run_failed"), reason=REASON)
    assert "run_failed cannot be clear" in refused.body["detail"]
    assert office.get("policy")["source"] == "shipped"
    assert office.post("policy", OTHER_APPROVER, text=FIRST, reason=REASON).is_proposal
    for _ in range(2):
        version = office.post("policy", APPROVER, text=FIRST, reason=REASON)["version"]
    [kept] = office.get("policy")["history"]
    assert (kept["by_name"], kept["reason"], kept["text"]) == (APPROVER, REASON, FIRST)
    assert kept["proposed_by_name"] == OTHER_APPROVER
    assert office.check(ALDER)["assessment"]["policy_version"] == version


def shown(office):
    with console.capture() as capture:
        console.print(in_force_view(office.get("policy")))
    return capture.get()


@pytest.mark.parametrize("text", ["[four_eyes]\nwith_sign_in = []", clearing("sanctions_confirmed")])
def test_one_signed_in_approver_cannot_change_the_policy(office, text):
    for by, sent in ((APPROVER, text), (APPROVER, text), (OTHER_APPROVER, FIRST)):
        assert office.post("policy", by, text=sent, reason=REASON).is_proposal
    assert office.get("policy")["source"] == "shipped"
    assert {it["text"] for it in office.get("policy")["proposals"]} == {text, FIRST}
    assert "Proposed on" in shown(office)
    assert office.post("policy", APPROVER, text=FIRST, reason=REASON).is_done
    assert "Proposed on" not in shown(office)
    assert office.post("policy", OTHER_APPROVER, text=text, reason=REASON).is_proposal


def test_four_eyes_that_always_apply_bind_an_operators_policy_too(office):
    adopt(office, '[four_eyes]\nalways = ["approve"]')
    assert office.post("policy", text=FIRST, reason=REASON).is_proposal


def test_an_edit_of_the_file_is_applied_and_overrules_a_policy_that_was_set(tmp_path):
    file = tmp_path / "policy.toml"
    file.write_text(FIRST)
    with Office({"KYB_POLICY": str(file)}) as office:
        adopt(office, clearing("filings_overdue"))
        office.outside.register(filing_late(ALDER))
        assert outcome(office.check(ALDER, "a")) == "clear"
        file.write_text('version = "second"')
        office.monitor()
        assert office.get("policy")["source"] == "KYB_POLICY"
        assert open_codes(office.customer("a")) == {"filings_overdue"}


def test_an_imported_approval_accepts_what_a_new_policy_finds_unknown(office):
    office.outside.register(owned_by(BIRCH, JERSEY))
    adopt(office, clearing("ownership_gap"))
    office.move_in(BIRCH, "imported")
    office.drain()
    assert not adopt(office, FIRST)["imported"]["after"]["case_open"]
    assert office.queue() == {}
