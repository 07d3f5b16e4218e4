"""What a customer remembers from one run to the next, through the whole stack."""

import shutil
from dataclasses import replace

import pytest

from kyb.domain.errors import Conflict
from kyb_local.demo import Firm, Listed, Person, Stake, World
from tests.support.acme import ACME, ADA
from tests.support.results import codes
from tests.support.world import inhabit

VELKAZHNY = Person("Radomir Velkazhny")
DECLARED = [{"name": VELKAZHNY.name}]
OTHER = Firm("BRAMLOW TOOLS LTD", "99000002", officers=[ADA], owners=[Stake(ADA)])


def check(stack, firms=(ACME, OTHER), listed=(VELKAZHNY,), down=False, **changes):
    shutil.rmtree(stack.lists_dir, ignore_errors=True)
    world = World(list(firms), listed=[Listed(party) for party in listed])
    request = {"name": ACME.name, "country": "GB", "number": ACME.number, "reference": "one", "fresh": True}
    with inhabit(stack, world, KYB_SOURCES="companies_house,ofac_sdn") as providers:
        if down:
            providers.override("companies_house", 401, "No.")
        return stack.run(request | changes)


def open_cases(stack):
    return list(stack.client.cases())


def events(stack):
    return [event["detail-type"] for event in stack.emitted if event["detail-type"] != "Run Finished"]


@pytest.mark.parametrize("reference", ["one", None])
def test_declared_people_stay_and_their_hit_outlasts_an_outage_and_their_replacement(stack, reference):
    first = check(stack, people=DECLARED, reference=reference)
    assert "sanctions_potential" in codes(check(stack, reference=reference, number=None))
    check(stack, down=True, reference=reference, number=None)
    thinner = check(stack, people=[{"name": ADA.name, "roles": ["director"]}], reference=reference)
    [case] = open_cases(stack)
    assert codes(thinner) == {"sanctions_potential"}
    assert (case.customer_id, case.risk, len(case.run_ids)) == (first.customer_id, "high", 4)
    assert "sanctions_potential" in case.reasons
    assert "source_unavailable" not in case.reasons


def test_a_delisting_closes_the_case_even_when_the_party_is_no_longer_seen(stack):
    check(stack, [replace(ACME, officers=[ADA, VELKAZHNY])], [Person("Ilya Brontesku"), VELKAZHNY])
    assert codes(check(stack, listed=[])) == set()
    assert (open_cases(stack), stack.client.customer("one").status) == ([], "active")
    assert events(stack) == ["Case Opened", "Customer Changed", "Case Closed", "Customer Changed"]


def test_a_rejection_stands_under_any_reference_until_it_is_overturned(stack):
    stack.client.decide(check(stack).run_id, "reject", "Forged papers.")
    again, elsewhere = check(stack), check(stack, reference="two")
    assert codes(again) == codes(elsewhere) == {"previously_rejected"}
    assert [each.reason for each in stack.client.review(again.run_id).earlier_decisions] == ["Forged papers."]
    stack.client.decide(again.run_id, "approve", "The papers were real.")
    assert (codes(check(stack)), stack.client.customer("one").status) == (set(), "active")


def test_new_owners_need_a_person_and_a_silent_register_does_not_count(stack):
    check(stack)
    assert "owners_changed" not in codes(check(stack, [replace(ACME, owners=[])]))
    sold = replace(ACME, owners=[Stake(Person("Bram Ollivane", "1981-02"))])
    changed = check(stack, [sold])
    assert codes(changed) == {"owners_changed"}
    stack.client.decide(changed.run_id, "approve", "Met the buyer.")
    assert (codes(check(stack, [sold])), open_cases(stack)) == (set(), [])


def test_a_withdrawn_clearance_reopens_the_case_at_once(stack):
    first = check(stack, people=DECLARED)
    [hit] = first.screening.hits
    with pytest.raises(Conflict, match="clear it first"):
        stack.client.decide(first.run_id, "approve", "Fine.")
    stack.client.clear(first.run_id, hit.id, "Another man.")
    later = check(stack)
    assert (later.assessment.outcome, open_cases(stack)) == ("clear", [])
    stack.client.withdraw(later.run_id, hit.id, "The same man after all.")
    assert [case.reasons for case in open_cases(stack)] == [("sanctions_potential",)]
    assert stack.client.review(first.run_id).standing_clearances() == ()
    assert codes(check(stack)) == {"sanctions_potential"}


def test_a_stale_tab_is_refused_and_a_double_click_counts_once(stack):
    run_id = check(stack).run_id
    seen = stack.client.customer("one").last_entry
    made = {stack.client.decide(run_id, "reject", "No.", last_entry=seen) for _ in range(2)}
    with pytest.raises(Conflict, match="has changed since"):
        stack.client.decide(run_id, "approve", "Yes.", last_entry=seen)
    assert (len(made), stack.client.customer("one").status) == (1, "rejected")


@pytest.mark.parametrize(
    "first", [{"name": "Acme Wodgets", "number": None}, {"down": True, "reference": None}]
)
def test_a_corrected_name_or_an_ended_outage_closes_the_one_case(stack, first):
    doubtful = check(stack, **first)
    with pytest.raises(Conflict, match="identified no company"):
        stack.client.decide(doubtful.run_id, "approve", "Fine.")
    later = check(stack, reference=doubtful.request.reference)
    assert (later.customer_id, later.assessment.outcome) == (doubtful.customer_id, "clear")
    assert [case.state for case in stack.client.cases(state="all")] == ["closed"]


def test_a_choice_stays_with_its_customer_and_a_corrected_one_gets_its_own(stack):
    twins = [ACME, replace(OTHER, name="ACME WIDGETS LIMITED")]
    unsure = check(stack, twins, name="Acme Widgets", number=None, reference=None)
    with inhabit(stack, World(twins), KYB_SOURCES="companies_house,ofac_sdn"):
        one, other = (
            stack.client.wait(stack.client.choose(unsure.run_id, it.id, reason="Oh."))
            for it in unsure.candidates
        )
    again = check(stack, twins, name=one.company.name, number=one.company.number, reference=None)
    assert one.customer_id == unsure.customer_id == again.customer_id != other.customer_id
    assert (codes(other), open_cases(stack)) == (set(), [])


def test_a_reference_that_names_another_company_carries_nothing_over(stack):
    first = check(stack, people=DECLARED)
    stack.client.clear(first.run_id, first.screening.hits[0].id, "Another man.")
    stack.client.decide(first.run_id, "approve", "Fine.")
    other = check(stack, name=OTHER.name, number=OTHER.number)
    assert (codes(other), other.compared_with, other.request.people) == ({"reference_reused"}, None, ())
    assert "sanctions_potential" in codes(check(stack, name=OTHER.name, number=OTHER.number, people=DECLARED))


def test_search_finds_every_name_whatever_its_legal_form_and_nothing_inside_an_id(stack):
    result = check(stack, name="Acme Widget Works", trading_names=["Zorblat Direct"], people=DECLARED)
    check(stack, name=OTHER.name, number=OTHER.number, reference="two")

    def found(**filters):
        return [customer.reference for customer in stack.client.customers(**filters)]

    for text in ("Acme Widgets Limited", "widget works", "zorb", ACME.number, "one"):
        assert found(search=text) == [case.reference for case in stack.client.cases(search=text)] == ["one"]
    assert (
        found(search=result.customer_id[4:10]) == list(stack.client.cases(search=result.run_id[4:10])) == []
    )
    assert found(person="VELKAZHNY, Radomir Ivan") == ["one"]
    assert sorted(found(person="ada quillon", limit=1)) == found(limit=1) == ["one", "two"]


def test_whoever_can_read_a_result_can_read_its_case(stack):
    seen = []

    def read_before_the_entry(call, proceed):
        if call.operation == "PutItem" and call.params["Item"]["sk"]["S"].startswith("timeline"):
            [run] = stack.client.runs()
            seen.append(stack.client.result(run.run_id).finished_at)
        return proceed()

    stack.around = read_before_the_entry
    result = stack.run({"name": ACME.name, "country": "GB", "reference": "one"})
    assert seen == [None]
    assert stack.client.customer("one").open_case.run_ids == (result.run_id,)


@pytest.mark.parametrize("approves_the_other", [False, True])
def test_a_rejection_stays_with_its_company_when_the_reference_passes_to_another(stack, approves_the_other):
    stack.client.decide(check(stack).run_id, "reject", "Forged papers.")
    reused = check(stack, name=OTHER.name, number=OTHER.number)
    if approves_the_other:
        stack.client.decide(reused.run_id, "approve", "Another firm altogether.")
    [reason] = [it for it in check(stack, reference="two").assessment.reasons if it.outcome != "clear"]
    assert reason.code == "previously_rejected"
    assert reason.message.startswith(f"{ACME.name} was rejected as customer one")


def test_an_owner_who_gives_way_to_an_exemption_is_a_change_of_owners(stack):
    check(stack)
    assert codes(check(stack, [replace(ACME, owners=[], exempt=True)])) == {"owners_changed"}


def test_an_approval_accepts_an_outage_only_while_it_lasts(stack):
    def check_without_owners():
        world = World([ACME], listed=[Listed(VELKAZHNY)])
        with inhabit(stack, world, KYB_SOURCES="companies_house,ofac_sdn") as providers:
            providers.override("companies_house", 401, "No.", path="persons-with")
            return stack.run({"name": ACME.name, "country": "GB", "reference": "one", "fresh": True})

    stack.client.decide(check_without_owners().run_id, "approve", "We hold its share register.")
    check_without_owners()
    assert open_cases(stack) == []
    check(stack)
    check_without_owners()
    assert "source_unavailable" in open_cases(stack)[0].reasons


def test_approving_an_old_run_does_not_revive_a_relationship_that_has_ended(stack):
    run_id = check(stack).run_id
    stack.client.post("/v1/customers/one/closure", reason="They left.")
    with pytest.raises(Conflict, match="check the company again"):
        stack.client.decide(run_id, "approve", "They are back.")
    assert stack.client.customer("one").status == "closed"


def test_a_reason_that_was_approved_and_ended_is_new_when_it_comes_back(stack):
    insolvent = [replace(ACME, status="administration")]
    stack.client.decide(check(stack, insolvent).run_id, "approve", "A rescue is under way.")
    check(stack, down=True)
    check(stack, insolvent)
    assert open_cases(stack) == []
    check(stack)
    check(stack, insolvent)
    assert [case.reasons for case in open_cases(stack)] == [("company_insolvent",)]


def test_a_declaration_that_leaves_out_an_accepted_owner_is_a_change_of_owners(stack):
    director = {"name": ADA.name, "roles": ["director"]}
    owner = {"name": "Bram Ollivane", "roles": ["owner"], "pct": 60}
    stack.client.decide(check(stack, people=[owner, director]).run_id, "approve", "He is the true owner.")
    thinner = check(stack, people=[director])
    assert codes(thinner) == {"owners_changed"}
    stack.client.decide(thinner.run_id, "approve", "He has sold up.")
    assert codes(check(stack, people=[director])) == set()


@pytest.mark.parametrize("reference", ["one", None])
def test_a_check_in_the_demo_leaves_a_real_customer_and_its_hit_alone(stack, reference):
    real = check(stack, people=DECLARED, reference=reference)
    before = stack.client.customer(real.customer_id)
    stack.is_demo = True
    invented, again = (check(stack, listed=[], reference=reference) for _ in range(2))
    assert real.customer_id != invented.customer_id == again.customer_id
    assert stack.client.customer(real.customer_id) == before
    assert "sanctions_potential" in before.open_case.reasons
