"""The ownership walk through the whole stack."""

import json
from dataclasses import replace

import pytest

from kyb.ownership.bods_import import analyse_bods
from kyb_local.demo import Firm, Person, Stake, World
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.recordings import play_recordings
from tests.support.results import checks, codes
from tests.support.world import inhabit

BO = Person("Bo Birch", "1981-02")
PARENT = Firm("ACME HOLDINGS LTD", "00314159", owners=[Stake(BO)])
REGISTER_ONLY = "companies_house,ofac_sdn"


def trace(stack, *owners, people=(), **details):
    with inhabit(
        stack, World([replace(ACME, owners=owners, **details)]), KYB_SOURCES=REGISTER_ONLY
    ) as providers:
        return stack.run(REQUEST | {"people": people}), [request.path for request in providers.requests]


def owners_of(result):
    names = result.ownership.names()
    return [names[it.party] for it in result.ownership.beneficial_owners["uk"] if it.verdict == "met"]


def test_the_hornsea_chain(stack, reference_data):
    with inhabit(stack, World(), KYB_SOURCES=REGISTER_ONLY) as providers:
        play_recordings(providers, reference_data)
        result = stack.run({"name": "Hornsea 1 Limited", "country": "GB", "number": "7640868"})

    numbers = {party.id: party.number for party in result.ownership.parties}
    assert {(numbers[it.owner], numbers[it.owned]) for it in result.ownership.holdings} == {
        ("11120527", "07640868"),
        ("11032205", "11120527"),
        ("11116433", "11120527"),
        ("11032246", "11032205"),
        ("15920551", "11116433"),
    }
    # The recordings stop at the two top companies.
    assert {numbers[gap.party] for gap in result.ownership.gaps} == {"11032246", "15920551"}
    assert {result.ownership.effective_pct[gap.party] for gap in result.ownership.gaps} == {(14.0625, 50)}
    assert (checks(result)["ownership"], result.ownership.senior_manager_fallback) == ("inconclusive", False)


def test_no_owner_rows_and_no_statement_is_inconclusive(stack):
    result, _ = trace(stack)
    assert (checks(result)["ownership"], result.assessment.outcome) == ("inconclusive", "request_information")
    assert "shareholder register" in result.assessment.reasons[0].next_action


@pytest.mark.parametrize(
    ("place", "owners", "outcome"),
    [("England", ["Bo Birch"], "clear"), ("Jersey", [], "request_information")],
)
def test_a_parents_number_is_followed_only_in_its_own_register(stack, place, owners, outcome):
    filed = {
        "kind": "corporate-entity-person-with-significant-control",
        "name": "Acme Holdings Limited",
        "identification": {"registration_number": "314159", "country_registered": place},
        "natures_of_control": ["ownership-of-shares-75-to-100-percent"],
    }
    with inhabit(stack, World([ACME, PARENT]), KYB_SOURCES=REGISTER_ONLY) as providers:
        providers.override(
            "companies_house", body={"items": [filed], "total_results": 1}, path=f"{ACME.number}/.*control$"
        )
        result = stack.run(REQUEST)
    assert (owners_of(result), result.assessment.outcome) == (owners, outcome)
    assert any("314159" in request.path for request in providers.requests) == bool(owners)


def test_only_the_current_owner_counts(stack):
    result, _ = trace(stack, Stake(ADA, ceased=True), Stake(BO))
    assert (owners_of(result), len(result.ownership.parties), result.assessment.outcome) == (
        ["Bo Birch"],
        2,
        "clear",
    )


def test_a_dissolved_parent_breaks_the_chain(stack):
    result, _ = trace(stack, Stake(replace(PARENT, status="dissolved")))
    assert (codes(result), owners_of(result)) == ({"ownership_chain_broken"}, [])


def test_a_listed_parent_completes_the_branch(stack):
    result, _ = trace(stack, Stake(replace(PARENT, owners=[], exempt=True)))
    assert (checks(result)["ownership"], result.assessment.outcome) == ("pass", "clear")


def test_a_cycle_is_walked_once_and_flagged(stack):
    result, paths = trace(stack, Stake(replace(PARENT, owners=[Stake(ACME, 60), Stake(BO, 40)])))
    assert "ownership_loop" in codes(result)
    assert len(paths) == len(set(paths))


def test_the_walk_stops_ten_layers_up(stack):
    top = PARENT
    for layer in range(11):
        top = Firm(f"LAYER {layer} LTD", f"980000{layer:02}", owners=[Stake(top)])
    result, _ = trace(stack, Stake(top))
    assert ([gap.cause for gap in result.ownership.gaps], len(result.ownership.parties)) == (["bound"], 11)


@pytest.mark.parametrize(
    ("name", "status"), [("Ada Quillon", "pass"), ("Bo Birch", "pass"), ("Cy Cole", "fail")]
)
def test_the_applicant_must_be_an_officer_or_an_owner(stack, name, status):
    result, _ = trace(stack, Stake(PARENT), people=[{"name": name, "roles": ["applicant"]}])
    assert checks(result)["representative"] == status


def test_a_bods_export_fits_the_schema_and_reads_back_alike(stack, bods_schema):
    abroad = Firm("CORVESSA LIMITED", "990314", country="JE")
    declared = [
        {"name": "Cy Cole", "roles": ["owner"], "pct": 5, "birth_date": "1960", "nationality": "Irish"}
    ]
    result, _ = trace(stack, Stake(PARENT, 30), Stake(abroad, 30), Stake(None, 30), people=declared)
    exported = stack.client.export(result.run_id, "bods")[1]

    bods_schema.validate(json.loads(exported))
    again = analyse_bods(exported, result.ownership.subject, (), 25)
    assert again.effective_pct == result.ownership.effective_pct
    assert {gap.party for gap in again.gaps} == {gap.party for gap in result.ownership.gaps}
