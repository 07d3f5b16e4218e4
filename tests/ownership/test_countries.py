"""Ties to risky countries."""

import csv
from pathlib import Path

import pytest

from kyb.domain.errors import BadSetting
from kyb.domain.run.country_risk import load_country_lists
from kyb.domain.run.request import Request
from kyb.verification.countries import country_risk
from kyb_local.demo import Person, Post, Stake, World
from tests.ownership.cast import BAKERY, REQUEST, TOM, company
from tests.support.results import codes
from tests.support.world import inhabit

OWN_LISTS = """
edition = 2027-02-20
[lists.house]
title = "our own list"
as_of = 2027-02-20
level = "high"
places = ["Portugal"]
"""


def resident(place, **details):
    return Person("Una Farrowdale", lives_in=place, **details)


def office(**address):
    return {"profile": {"registered_office_address": address}}


@pytest.mark.parametrize(
    ("place", "found"),
    [
        ("North Korea", {"country_high_risk"}),
        ("Korea, Democratic People's Republic Of", {"country_high_risk"}),
        ("Korea (North)", {"country_high_risk"}),
        ("Iran, Islamic Republic Of", {"country_high_risk"}),
        ("Burma", {"country_high_risk"}),
        ("Cuba", {"country_high_risk"}),
        ("Crimea, Ukraine", {"country_high_risk"}),
        ("Kenya", {"country_elevated_risk"}),
        ("Virgin Islands, British", {"country_elevated_risk"}),
        ("Kuwait", {"country_monitored"}),
        ("Korea, Republic Of", set()),
        ("South Korea", set()),
        ("Ukraine", set()),
        ("Northern Ireland", set()),
        ("NA", set()),
    ],
)
def test_where_an_owner_lives(bakery, place, found):
    examined = bakery(owners=[Stake(resident(place))])
    assert examined.codes == found
    assert (examined.outcome == "review") == ("country_high_risk" in found)


@pytest.mark.parametrize(
    "details",
    [
        office(locality="Tehran"),
        office(locality="Qom", country="Iran"),
        office(locality="Simferopol", country="Russia"),
        {"profile": {"foreign_company_details": {"originating_registry": {"country": "IRAN"}}}},
        {"officers": [resident("Iran")]},
        {"owners": [Stake(company(2, **office(country="Iran")))]},
        {"owners": [Stake(company(2, director=resident("Iran")))]},
        {"request": {"people": [{"name": TOM.name, "roles": ["owner"], "country": "IR"}]}},
        {"request": {"address": "12 Valiasr Street, Tehran"}},
        {"request": {"address": "Tehran"}} | office(locality="Tehran"),
    ],
)
def test_each_tie_gives_one_reason(bakery, details):
    assert [reason.code for reason in bakery(**details).reasons] == ["country_high_risk"]


@pytest.mark.parametrize(
    "details",
    [
        {"owners": [Stake(resident("England", nationality="Iranian"))]},
        {"posts": [Post(resident("Iran"), left_days_ago=30)]},
        office(address_line_1="1 Sevastopol Road", locality="Leeds"),
        office(locality="Cuba", region="New York", country="United States"),
        office(locality="Kyiv", country="Ukraine"),
    ],
)
def test_what_is_no_tie(bakery, details):
    found = bakery(**details)
    assert (found.codes, found.facts.country_risk.edition) == (set(), load_country_lists().edition)


def test_a_users_lists_replace_the_shipped_ones(stack, tmp_path):
    own = tmp_path / "countries.toml"
    own.write_text(OWN_LISTS, encoding="utf-8-sig")
    firm = company(1, owner=resident("Portugal"), director=Person("Bo Birch", lives_in="Iran"))
    with inhabit(stack, World([firm]), KYB_SOURCES="companies_house,ofac_sdn", KYB_COUNTRY_RISK=str(own)):
        result = stack.run({"name": firm.name, "country": "GB", "number": firm.number})
    assert (result.country_risk.edition, codes(result)) == (
        "2027-02-20",
        {"country_high_risk", "rating_high"},
    )
    assert [exposure.country for exposure in result.country_risk.exposures] == ["PT"]


def test_a_run_with_a_missing_file_fails_and_says_why(stack, tmp_path):
    with inhabit(stack, World([BAKERY]), KYB_COUNTRY_RISK=str(tmp_path / "absent.toml")):
        result = stack.run(REQUEST)
    assert result.status == "failed"
    assert "KYB_COUNTRY_RISK" in result.assessment.reasons[0].message


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "edition"), ("[lists", "KYB_COUNTRY_RISK"), (OWN_LISTS.replace("Portugal", "Narnia"), "Narnia")],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(BadSetting, match=cause):
        load_country_lists(tmp_path / "own.toml")


def test_the_shipped_lists_are_the_published_ones(reference_data):
    lists = load_country_lists().lists
    rows = list(csv.DictReader((reference_data / "data/countries/risk.csv").read_text("utf-8").splitlines()))
    published = {column: {row["iso"] for row in rows if row[column]} for column in list(rows[0])[2:]}
    assert {name: set(listed.places) for name, listed in lists.items()} == published


ADDRESSES = Path(__file__).with_name("addresses.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize(("place", "address"), [line.split(maxsplit=1) for line in ADDRESSES])
def test_where_a_declared_address_is(address, place):
    request = Request(name="Quay Bakery Ltd", country="DE", address=address)
    risk, _ = country_risk((), request, None, load_country_lists())
    assert [exposure.country for exposure in risk.exposures] == ([] if place == "none" else [place])
