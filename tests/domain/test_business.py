"""What a customer's description, volume and account say of its risk."""

import json
from datetime import date

import pytest

from kyb.domain.errors import BadInput
from kyb.domain.run.activity import risky_activities
from kyb.domain.run.country_risk import load_country_lists
from kyb.domain.run.policy import load_policy
from kyb.domain.run.profile import Profile
from kyb.domain.run.rating import rate
from kyb.domain.run.request import Business, parse_request
from kyb.verification.countries import country_risk


def with_account(iban):
    return parse_request(json.dumps({"name": "Acme Ltd", "country": "GB", "iban": iban}))


@pytest.fixture(scope="module")
def rules():
    return load_policy().rating


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Betrieb eines Onlinecasinos", "gambling"),
        ("Sportwettenvermittlung", "gambling"),
        ("Aufstellung von Geldspielautomaten", "gambling"),
        ("Онлайн казино", "gambling"),
        ("在线赌场", "gambling"),
        ("Διαδικτυακό καζίνο", "gambling"),
        ("Azartspēļu organizēšana", "gambling"),
        ("Výroba zbraní a střeliva", "arms"),
        ("Handel mit Jagdwaffen", "arms"),
        ("Торговля оружием", "arms"),
        ("Bordellbetrieb", "adult_entertainment"),
        ("Wettbewerbsberatung, Waffeln und Ausrüstung in der Casinostraße, Arbeitsplätze schaffen", ""),
        ("Antiglücksspielberatung", ""),
        ("Hazardous waste, and a choir for Bordeaux", ""),
        ("Строительство сооружений, поставки на склад", ""),
        ("独唱音乐会", ""),
    ],
)
def test_an_activity_is_found_in_compounds_and_other_scripts(rules, description, expected):
    found = risky_activities(Business(description=description), (), rules)
    assert " ".join(activity.name for activity in found) == expected


@pytest.mark.parametrize(
    ("volume", "currency", "is_high"),
    [(500_000, "KWD", True), (2_000_000, "JPY", False), (2_000_000, None, True), (900_000, "AZN", False)],
)
def test_a_high_volume_counts_in_any_currency(rules, volume, currency, is_high):
    profile = Profile(
        checked_on=date(2027, 1, 2), business=Business(monthly_volume=volume, currency=currency)
    )
    assert [factor.code for factor in rate(profile, rules).factors] == ["high_volume"] * is_high


@pytest.mark.parametrize(
    ("iban", "expected"),
    [("IR580540105180021273113007", ["country_high_risk"]), ("DE89370400440532013000", [])],
)
def test_an_accounts_country_is_a_tie(iban, expected):
    _, reasons = country_risk((), with_account(iban), None, load_country_lists())
    assert [reason.code for reason in reasons] == expected


def test_an_iban_from_outside_the_registry_still_needs_its_check_digits():
    with pytest.raises(BadInput, match="check digit"):
        with_account("IR590540105180021273113007")
