"""Identity is stricter than screening."""

import csv
import random
from itertools import product

import pytest

from kyb.domain.identity.legal_forms import without_legal_form
from kyb.domain.identity.names import compare_company_names, name_keys
from kyb.domain.identity.people import same_person_name


@pytest.mark.parametrize(
    ("one", "other", "likeness"),
    [
        ("Acme Widgets Ltd.", "ACME WIDGETS LIMITED", "same"),
        ("The Smith & Sons Co. Ltd", "Smith and Sons Company Limited", "same"),
        ("Müller + Söhne G.m.b.H.", "Mueller und Soehne GmbH", "same"),
        ("Brumelle & Fils S.A.S.", "BRUMELLE ET FILS SAS", "same"),
        ("Wierzbex sp. z o.o.", "WIERZBEX SPÓŁKA Z OGRANICZONĄ ODPOWIEDZIALNOŚCIĄ", "same"),
        ("O’Dowd Intl Ltd", "ODOWD INTERNATIONAL LTD", "same"),
        ("BV Molenwiek", "Molenwiek B.V.", "same"),
        ("Acme Widgets", "Acme Widgets Ltd", "variant"),
        ("Smith & Co", "Smith & Co Ltd", "variant"),
        ("AG Fenwick", "A.G. FENWICK PLC", "variant"),
        ("Lotus Spa", "Lotus Spa Ltd", "variant"),
        ("Lotus", "Lotus Spa Ltd", "different"),
        ("Norvane AB", "Norvane Holding AB", "different"),
        ("Norvane Fund 1 LP", "Norvane Fund 2 LP", "different"),
        ("Norvane Fund 1 2 LP", "Norvane Fund 12 LP", "different"),
        ("Norvane Fund II LP", "Norvane Fund III LP", "different"),
        ("Norvane GmbH", "Norvane GmbH & Co. KG", "different"),
        ("Norvane Ltd", "Norvane plc", "different"),
        ("Norvane Ltd", "Norvane+ Ltd", "different"),
        ("Norvane Ltd", "Norvale Ltd", "different"),
        ("Limited", "Ltd Ltd", "different"),
        ("华星有限公司", "华兴有限公司", "different"),
    ],
)
def test_company_names(one, other, likeness):
    assert compare_company_names(one, other) == compare_company_names(other, one) == likeness


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Dr Ada Quillon", "QUILLON, Ada Marie", True),
        ("Ada M. Quillon", "Ada Marie Quillon", True),
        ("Jürgen Falk", "Juergen Falk", True),
        ("A. Quillon", "Ada Quillon", False),
        ("Ada B. Quillon", "Ada Marie Quillon", False),
        ("Adam Quillon", "Ada Quillon", False),
    ],
)
def test_personal_names(one, other, same):
    assert same_person_name(one, other) is same


@pytest.mark.parametrize(
    ("name", "stem"),
    [("Tåkefjell A/S", "Tåkefjell"), ("A & B, Inc.", "A & B"), ("Ltd", "Ltd"), ("AG Fenwick", "AG Fenwick")],
)
def test_a_name_without_its_legal_form_keeps_its_spelling(name, stem):
    assert without_legal_form(name) == stem


def taken_as_one(reference_data, origin):
    with (reference_data / "data/names/pairs.csv").open(encoding="utf-8") as file:
        pairs = [(row["query"], row["candidate"]) for row in csv.DictReader(file) if row["origin"] == origin]
    return sum(compare_company_names(*pair) != "different" for pair in pairs), len(pairs)


def test_no_two_similar_companies_are_taken_as_one(reference_data):
    assert taken_as_one(reference_data, "generated/different_lei") == (0, 82)


def test_real_spelling_variants_resolve(reference_data):
    # The one left has `AG` on one side and `S.A.` on the other.
    assert taken_as_one(reference_data, "generated/same_ticker") == (32, 33)


def test_names_that_fit_share_a_key():
    rng = random.Random(0)
    starts, middles = (
        ["", "The ", "AG "],
        ["Sea View", "Seaview", "Müller Bros", "Mueller Brothers", "Lotus Spa"],
    )
    ends = ["", " Ltd", " Limited", " plc", " & Co", " & Co Ltd", " Inc /DE/", " Ltd t/a Bread", " Ltd (The)"]
    names = ["".join(parts) for parts in product(starts, middles, ends)]
    pairs = (rng.sample(names, 2) for _ in range(2000))
    fitting = [pair for pair in pairs if compare_company_names(*pair) != "different"]

    assert len(fitting) > 100
    assert [pair for pair in fitting if name_keys(pair[0]).isdisjoint(name_keys(pair[1]))] == []
