"""Clearances, decisions and changes between runs."""

import getpass
import shutil
from dataclasses import replace

import pytest

from kyb.api.client import path
from kyb.domain.errors import Conflict
from kyb_local.demo import Firm, Listed, Person, Stake, World
from tests.support.world import inhabit

OWNER = Person("Ada Quillon", "1970-05")
DIRECTOR = Person("Anton Kessimer", "1990-04")
ACME = Firm("ACME WIDGETS LTD", "99000001", officers=[DIRECTOR], owners=[Stake(OWNER)])
NAMESAKE = Listed(Person(DIRECTOR.name, born=None))
REQUEST = {
    "name": ACME.name,
    "country": "GB",
    "number": ACME.number,
    "reference": "customer-1",
    "fresh": True,
}


def run(stack, listed, firm=ACME, **changes):
    shutil.rmtree(stack.lists_dir, ignore_errors=True)
    with inhabit(stack, World([firm], listed=listed), KYB_SOURCES="companies_house,ofac_sdn"):
        return stack.run(REQUEST | changes)


def statuses(result):
    return sorted(hit.status for hit in result.screening.hits)


def clear(stack, result, hits):
    for hit in hits:
        stack.client.clear(result.run_id, hit.id, "Another person: passport seen.")


def test_a_cleared_hit_stays_cleared_for_that_customer_only(stack):
    first = run(stack, [NAMESAKE])
    clear(stack, first, first.screening.hits)
    assert stack.client.result(first.run_id) == first

    later = run(stack, [NAMESAKE])
    assert (statuses(later), later.assessment.outcome) == (["cleared"], "clear")
    assert [each.run_id for each in stack.client.review(later.run_id).clearances] == [first.run_id]
    assert statuses(run(stack, [NAMESAKE], reference="customer-2")) == ["potential"]


def test_a_hit_reopens_when_its_entry_gains_a_birth_date(stack):
    first = run(stack, [NAMESAKE])
    clear(stack, first, first.screening.hits)
    later = run(stack, [Listed(Person(DIRECTOR.name, born="1990-04-02"))])
    assert (statuses(later), later.assessment.outcome) == (["potential"], "review")


def test_a_clearance_does_not_pass_to_another_director_of_the_same_name(stack):
    first = run(stack, [NAMESAKE])
    clear(stack, first, first.screening.hits)
    later = run(stack, [NAMESAKE], replace(ACME, officers=[Person(DIRECTOR.name, "1961-08")]))
    assert statuses(later) == ["cleared", "potential"]


def test_a_sixth_hit_alerts_when_five_are_cleared(stack):
    first = run(stack, [NAMESAKE] * 6)
    clear(stack, first, first.screening.hits[:5])
    later = run(stack, [NAMESAKE] * 6)
    assert (statuses(later), later.assessment.outcome) == (["cleared"] * 5 + ["potential"], "review")


def test_clearing_an_owner_also_lifts_the_block_through_ownership(stack):
    listed = [Listed(Person(OWNER.name, born=None))]
    first = run(stack, listed)
    clear(stack, first, first.screening.hits)
    later = run(stack, listed)
    assert (first.ownership.blocked["ofac"], later.ownership.blocked["ofac"]) == ("possible", "not_met")


def test_decisions_are_appended_bound_to_the_result_and_announced(stack):
    result = run(stack, [NAMESAKE])
    seen = stack.client.review(result.run_id).result_hash
    decisions = path("runs", result.run_id, "decisions")
    with pytest.raises(Conflict, match="result_hash"):
        stack.client.post(decisions, decision="approve", reason="Fine.", result_hash="0" * 64)
    stack.client.post(decisions, decision="escalate", reason="Unsure.", result_hash=seen)
    clear(stack, result, result.screening.hits)
    stack.client.decide(result.run_id, "approve", "Passport seen.")
    decisions = stack.client.review(result.run_id).decisions
    assert [(each.decision, each.result_hash) for each in decisions] == [
        ("escalate", seen),
        ("approve", seen),
    ]
    assert all(getpass.getuser() in each.by for each in decisions)
    announced = [event["detail"] for event in stack.emitted if event["detail-type"] == "Decision Recorded"]
    assert [detail["decision"] for detail in announced] == ["escalate", "approve"]


def test_a_later_run_with_the_same_reference_shows_what_changed(stack):
    unrelated = [Listed(Person("Radomir Velkazhny"))]
    first = run(stack, unrelated)
    assert run(stack, unrelated).changes == ()
    later = run(stack, unrelated, replace(ACME, status="dissolved"))
    changed = {change.fact: (change.before, change.after) for change in later.changes}
    assert changed["status"] == ("active", "dissolved")
    assert (first.compared_with, changed["outcome"]) == (None, ("clear", "review"))


def test_clearing_a_hit_whose_number_agrees_sends_the_next_run_to_review(stack):
    first = run(stack, [Listed(ACME)])
    assert statuses(first) == ["confirmed"]
    clear(stack, first, first.screening.hits)
    later = run(stack, [Listed(ACME)]).assessment
    assert (later.outcome, [it.code for it in later.reasons]) == (
        "review",
        ["sanctions_cleared_despite_number"],
    )
