import csv

import pytest

from kyb.domain.identity.people import fits_mask, is_personal


@pytest.mark.parametrize(
    "name",
    [
        "Merrow Nominees Limited",
        "Mr Merrow Ltd",
        "Merrow S.A.",
        "Merrow Bv",
        "LIMITED, Merrow",
        "The Trustees Of The Merrow Settlement",
        "Executors of Ann Aldous",
        "Unknown",
    ],
)
def test_what_is_not_a_person(name):
    assert not is_personal(name)


@pytest.mark.parametrize("name", ["Maria Sa", "SA, Maria", "AG Merrow", "Ana Da Silva", "Li Na", "Una Banks"])
def test_what_is_a_person(name):
    assert is_personal(name)


def test_real_people_are_people(reference_data):
    lines = (reference_data / "data/screening/real_people.csv").read_text("utf-8").splitlines()
    assert [row["name"] for row in csv.DictReader(lines) if not is_personal(row["name"])] == []


@pytest.mark.parametrize(
    ("name", "mask", "fits"),
    [
        ("Jan Kowalski", "J** K*******", True),
        ("KOWALSKI, Jan", "J** K*******", True),
        ("Kowalski Jan", "J** K*******", True),
        ("Jan Kowalski", "J** M**** K*******", True),
        ("Lukasz Zak", "Ł***** Ż**", True),
        ("Ewa Nowak-Lis", "E** N**** L**", True),
        ("Ewa Nowak-Lis", "E** N********", True),
        ("Jan Kowalczyk", "J** K*******", False),
        ("Jan Piotr Kowalski", "J** M**** K*******", False),
        ("Kowalski", "J** K*******", False),
    ],
)
def test_a_name_fits_a_mask(name, mask, fits):
    assert fits_mask(name, mask) is fits
