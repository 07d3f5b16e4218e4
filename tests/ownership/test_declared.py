"""Declared people beside the register, before and after a person has verified them."""

import json

import pytest

from kyb.domain.run.request import parse_request
from kyb.ownership.walk import walk
from kyb_local.demo import Person, Stake
from tests.ownership.cast import OFFSHORE, REQUEST, TOM, UNA, VELKAZHNY, company
from tests.support.examine import vouch

ALL_ROLES = ["owner", "director", "applicant"]
GERMAN = {"name": "Falkenried Backwaren GmbH", "country": "DE", "number": None}
JERSEY = {"name": OFFSHORE.name, "kind": "company", "pct": 100, "country": "JE"}
STATELESS = {"name": "Quay Bakery Ltd", "kind": "company", "pct": 100}


def owner(person, pct=100, **fields):
    return {"name": person.name, "birth_date": person.born, "roles": ["owner"], "pct": pct} | fields


def jointly(person, pct):
    return owner(person, pct, joint_holding="The couple")


def founder(person, pct=100):
    return owner(person, pct, roles=ALL_ROLES)


@pytest.mark.parametrize(
    ("written", "registered"),
    [
        ("Quay Bakery Ltd t/a The Bread Shop", "QUAY BAKERY LIMITED"),
        ("Quay Bakery Ltd (trading as The Bread Shop)", "QUAY BAKERY LIMITED"),
        ("Quay Bakery Limited, formerly Old Mill Ltd", "QUAY BAKERY LIMITED"),
        ("The Bread Shop, a trading name of Quay Bakery Ltd", "QUAY BAKERY LIMITED"),
        ("The Quay Bakery Ltd", "QUAY BAKERY LIMITED(THE)"),
        ("Quay Bakery Ltd, The", "THE QUAY BAKERY LIMITED"),
    ],
)
def test_a_name_as_people_write_it(bakery, written, registered):
    assert bakery({"name": written}, name=registered).codes == set()


def test_a_trading_name_does_not_stand_in_for_the_companys_own(bakery):
    assert bakery({"name": "Old Mill Ltd t/a Quay Bakery Ltd"}).codes == {"name_mismatch"}


def test_a_company_is_searched_for_without_its_trading_name(bakery):
    assert bakery({"name": "Quay Bakery Ltd t/a The Bread Shop", "number": None}).codes == set()


@pytest.mark.parametrize(
    ("name", "born"),
    [
        ("Tom Brierley", "1968-03-14"),
        ("Tom Brierley", None),
        ("Ted Brierley", "1968-03"),
        ("T. Brierley", "1968-03"),
        ("Thomas Brierly", "1968-03"),
        ("Dr Thomas E. Brierley OBE", None),
    ],
)
def test_a_declared_person_is_the_registered_one(bakery, name, born):
    found = bakery({"people": [founder(Person(name, born))]})
    assert (found.codes, len(found.ownership.parties)) == (set(), 2)
    assert [it.corroborated for it in found.ownership.holdings if it.basis == "declared"] == [True]


@pytest.mark.parametrize(("name", "born"), [("Tim Brierley", "1968-03"), ("T. Brierley", None)])
def test_a_relative_is_someone_else(bakery, name, born):
    assert "ownership_discrepancy" in bakery({"people": [founder(Person(name, born))]}).codes


def test_another_birth_date_gives_one_reason_that_says_so(bakery):
    [reason] = bakery({"people": [founder(Person("Tom Brierley", "1986-03"))]}).reasons
    assert reason.code == "ownership_discrepancy"
    assert "birth date 1986-03, but the register has 1968-03" in reason.message


@pytest.mark.parametrize(("filed", "declared"), [("1990-01", "1961-08"), ("1961-08", "1990-01")])
def test_both_birth_dates_are_screened(bakery, filed, declared):
    request = {"people": [owner(Person(VELKAZHNY.name, declared))]}
    found = bakery(request, owners=[Stake(Person(VELKAZHNY.name, filed))])
    assert any(hit.is_open for hit in found.facts.screening.hits)


def test_a_son_may_bear_his_fathers_name(bakery):
    assert bakery({"people": [owner(TOM, 80), owner(Person(TOM.name, "1995-07"), 20)]}).codes == set()


@pytest.mark.parametrize(
    ("people", "codes"),
    [
        ([owner(TOM), owner(UNA, 20)], {"ownership_inconsistent"}),
        ([owner(TOM, None), owner(UNA, 20), owner(Person("Bo Birch"), 20)], {"ownership_inconsistent"}),
        ([owner(TOM, 80), owner(UNA, 20)], set()),
        ([owner(TOM, 80), jointly(UNA, 20), jointly(Person("Bo Birch"), 20)], set()),
        ([owner(TOM), jointly(UNA, 20)], {"ownership_inconsistent"}),
    ],
)
def test_declared_shares_cannot_exceed_the_whole(bakery, people, codes):
    assert bakery({"people": people}).codes == codes


def test_a_parent_and_its_owner_may_both_be_declared(bakery):
    parent = company(2)
    people = [{"name": parent.name, "kind": "company", "pct": 100}, owner(UNA)]
    assert bakery({"people": people}, owners=[Stake(parent)]).codes == set()


FILLED = {
    "no register": (GERMAN, [founder(UNA, 60), owner(TOM, 40)], {}),
    "no register, and a parent": (
        GERMAN,
        [JERSEY, founder(UNA) | {"owns": OFFSHORE.name}, {"name": UNA.name, "roles": ["director"]}],
        {},
    ),
    "no register, and a British parent": (
        GERMAN,
        [
            {"name": "Quay Bakery Ltd", "kind": "company", "pct": 100, "country": "GB", "number": "99000001"},
            {"name": UNA.name, "roles": ["director"]},
        ],
        {},
    ),
    "nothing filed": ({}, [owner(UNA)], {"owners": []}),
    "a parent abroad": ({}, [JERSEY, owner(UNA, owns=OFFSHORE.name)], {"owners": [Stake(OFFSHORE)]}),
    "through a parent abroad": ({}, [owner(UNA)], {"owners": [Stake(OFFSHORE)]}),
    "directly and through one": ({}, [owner(TOM)], {"owners": [Stake(TOM, 60), Stake(OFFSHORE, 40)]}),
    "a protected owner": ({}, [owner(UNA)], {"owners": [Stake(None)]}),
    "a trustee": ({}, [owner(UNA)], {"owners": [Stake(UNA, via="trust")]}),
    "a director abroad": ({}, [founder(TOM)], {"officers": [TOM, OFFSHORE]}),
}


@pytest.mark.parametrize(("fields", "people", "details"), FILLED.values(), ids=FILLED)
def test_a_verification_fills_the_gaps_that_it_covers(bakery, fields, people, details):
    request = fields | {"people": people}
    assert bakery(request, **details).outcome != "clear"
    found = bakery(request, verified=True, **details)
    assert found.outcome == "clear", found.reasons
    assert {holding.basis for holding in found.ownership.holdings} - {"register"} == {"verified"}
    assert found.ownership.beneficial_owners["eu"]


def above(parent):
    return [parent, owner(UNA, owns=parent["name"]), {"name": UNA.name, "roles": ["director"]}]


STANDING = {
    "a register contradicts it": ({}, [owner(UNA)], {}, "ownership_discrepancy"),
    "a listed owner": (GERMAN, [founder(VELKAZHNY)], {}, "sanctions_potential"),
    "an outage": ({}, [owner(TOM)], {"replies": {"control$": 500}}, "source_unavailable"),
    "a register that is down": ({}, [founder(TOM)], {"replies": {".": 500}}, "source_unavailable"),
    "an outage above": (
        {},
        [owner(UNA)],
        {"owners": [Stake(company(2))], "replies": {"98000002": 500}},
        "source_unavailable",
    ),
    "a company that does not exist": ({"number": "99999999"}, [founder(TOM)], {}, "company_not_found"),
    "an unknown status": ({}, [founder(TOM)], {"status": "novel"}, "status_unknown"),
    "a dissolved parent": (
        {},
        [owner(UNA)],
        {"owners": [Stake(company(2, status="dissolved"))]},
        "ownership_chain_broken",
    ),
    "too little is declared": (GERMAN, [founder(UNA, 60)], {}, "ownership_gap"),
    "nobody is declared": (GERMAN, [{"name": UNA.name, "roles": ["director"]}], {}, "ownership_gap"),
    "no director is declared": (GERMAN, [owner(UNA)], {}, "officers_incomplete"),
    "it stops at a company": ({}, [JERSEY], {"owners": [Stake(OFFSHORE)]}, "ownership_gap"),
    "a parent with no country": (GERMAN, above(STATELESS), {}, "ownership_gap"),
    "an LLC's LLC with none": (
        {"name": "Blue Heron LLC", "country": "US", "number": None},
        above(STATELESS | {"name": "OOO Vektor"}),
        {},
        "ownership_gap",
    ),
    "a listed one with none": (GERMAN, above(STATELESS | {"ends": "listed"}), {}, "ownership_gap"),
    "a Ltd called a trust": (GERMAN, above(STATELESS | {"entity_kind": "trust"}), {}, "ownership_gap"),
    "a company passes for a person": (GERMAN, [founder(Person("Merrow GmbH", None))], {}, "ownership_gap"),
}


@pytest.mark.parametrize(("fields", "people", "details", "code"), STANDING.values(), ids=STANDING)
def test_what_a_verification_leaves_standing(bakery, fields, people, details, code):
    found = bakery(fields | {"people": people}, verified=True, **details)
    assert code in found.codes
    assert found.outcome != "clear"


def test_a_parent_of_the_customers_own_legal_form_needs_no_country(bakery):
    people = above(STATELESS | {"name": "Orlemann Beteiligungen GmbH"})
    found = bakery(GERMAN | {"people": people}, verified=True)
    assert found.outcome == "clear"
    assert [it.country for it in found.facts.ownership.parties if it.kind == "company"] == ["DE", "DE"]


@pytest.mark.parametrize("name", ["N. H.", "Nell", "Mr Ivanov", "O*** D*******", "N/A", "Nell ..."])
@pytest.mark.parametrize("role", ["owner", "director"])
def test_a_name_that_cannot_be_screened_leaves_a_gap(name, role):
    assert [gap.ask_for for gap in gaps_with(name, role)] == ["the full name"]


@pytest.mark.parametrize("name", ["Li Na", "J. R. Hartley", "Malcolm X", "王伟", "Nell O'Hara-Ng"])
def test_a_short_name_is_still_a_name(name):
    assert gaps_with(name, "owner") == ()


def gaps_with(name, role):
    people = [founder(UNA, 80), {"name": name, "roles": [role]}]
    request = parse_request(json.dumps(GERMAN | {"people": people}))
    return walk(request, None, None, (), None, vouch(request)).gaps


@pytest.mark.parametrize(
    ("later", "basis"),
    [([owner(TOM, 40), owner(UNA, 60.0)], "verified"), ([owner(UNA, 40), owner(TOM, 60)], "declared")],
)
def test_a_verification_lapses_when_the_declaration_changes(later, basis):
    first, second = (
        parse_request(json.dumps(REQUEST | {"people": people}))
        for people in ([owner(UNA, 60), owner(TOM, 40)], later)
    )
    walked = walk(second, None, None, (), None, vouch(first))
    assert {holding.basis for holding in walked.holdings} == {basis}
