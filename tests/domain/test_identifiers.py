"""Identifiers and countries as people type them."""

import json

import pytest

from kyb.domain.errors import BadInput
from kyb.domain.identity.identifiers import same_number
from kyb.domain.run.request import parse_request
from tests.support import wire_records as wire

LEI = wire.lei(1)


def parsed(country, **fields):
    return parse_request(json.dumps({"name": "Acme", "country": country, **fields}))


@pytest.mark.parametrize(
    ("country", "field", "expected", "typings"),
    [
        ("GB", "number", "00445790", ["445790", "0044 5790", "000445790", "445790.0", "No. 445790", 445790]),
        ("GB", "number", "00445790", ["Company number: 445790", "Reg. No 00445790", "４４５７９０"]),
        ("GB", "number", "SC005479", ["sc5479", "SC 005479", "sc-5479", "\u200bSC005479\u00a0"]),
        ("GB", "number", "NO001234", ["NO1234", "no 001234"]),
        ("PL", "number", "0000010681", ["10681", "KRS 0000010681", "krs10681", "KRS nr 10681"]),
        (
            "FR",
            "number",
            "552032534",
            ["552 032 534", "552.032.534", "552 032 534 00646", "SIREN : 552032534"],
        ),
        ("FR", "number", "552032534", ["RCS Paris B 552 032 534", "552 032 534 RCS Paris"]),
        ("FR", "number", "005520135", ["5520135", "552013500038"]),
        ("NO", "number", "915330193", ["915 330 193", "NO 915 330 193 MVA", "Org.nr. 915330193"]),
        ("GB", "number", "IP000CUS", ["ip000cus"]),
        ("GB", "number", "SP12AB3R", ["SP 12AB3R"]),
        ("CZ", "number", "05433266", ["5433266", "IČO: 054 33 266", "CZ05433266", 5433266]),
        ("SK", "number", "31333532", ["31 333 532"]),
        ("LV", "number", "40003032949", ["LV40003032949", "Reg. Nr. 40003032949"]),
        ("LV", "number", "303307", ["000303307"]),
        ("GR", "number", "3031801000", ["003031801000", "GEMI 3031801000"]),
        ("BR", "number", "06990590000123", ["06.990.590/0001-23", "CNPJ: 6990590000123"]),
        ("BR", "number", "12ABC34501DE35", ["12.abc.345/01de-35"]),
        ("IE", "vat", "IE8+49289F", ["IE 8+49289F", "8+49289f", "VAT No. IE 8+49289 F"]),
        ("DE", "number", "HRB 13085", [" HRB  13085 "]),
        ("GB", "lei", LEI, [LEI.lower(), f"LEI: {LEI[:4]}-{LEI[4:]}"]),
        (
            "PL",
            "vat",
            "PL5260250274",
            ["526-025-02-74", "pl 5260250274", "NIP: 526 025 02 74", "5260250274.0"],
        ),
        ("BE", "vat", "BE0244142664", ["0244.142.664", "244142664", "BTW BE 0244 142 664"]),
        ("DE", "vat", wire.GERMAN_VAT, ["999 000 009", "USt-IdNr.: DE999000009"]),
        ("IT", "vat", "IT00743110157", ["743110157", "P.IVA 00743110157"]),
        ("GR", "vat", "EL094259216", ["94259216", "GR094259216", "el094259216"]),
        ("ES", "vat", "ESB85905495", ["b-85905495", "CIF B85905495"]),
        ("FR", "vat", "FR27552032534", ["27 552 032 534", "fr27552032534", "N° TVA FR 27 552032534"]),
        ("NO", "vat", "NO915330193MVA", ["915330193", "915 330 193 MVA", "NO915330193"]),
        ("SE", "vat", "NO915330193MVA", ["VAT NO 915330193 MVA"]),
        ("NO", "vat", wire.DUTCH_VAT, [wire.DUTCH_VAT.lower()]),
        ("GB", "vat", "GB980780684", ["980 7806 84", "VAT No. GB980780684"]),
        ("PL", "iban", f"PL{wire.ACCOUNT}", [wire.ACCOUNT, wire.ACCOUNT[1:], f"IBAN: pl {wire.ACCOUNT}"]),
    ],
)
def test_typings_of_one_identifier(country, field, expected, typings):
    tidied = [getattr(parsed(country, **{field: text}), field) for text in (*typings, expected)]
    assert tidied == [expected] * len(tidied)


@pytest.mark.parametrize(
    ("country", "field", "text", "cause"),
    [
        ("FR", "number", "552032535", "check digit of this SIREN"),
        ("NO", "number", "915330194", "check digit of this organisation number"),
        ("CZ", "number", "26185611", "check digit of this IČO"),
        ("SK", "number", "2020317068", "8 digits"),
        ("LV", "number", "40003032948", "check digit of this registration number"),
        ("LV", "number", "4000303294", "11 digits"),
        ("GR", "number", "EL094447184", "a tax number goes in `vat`"),
        ("BR", "number", "06.990.590/0001-24", "check digit of this CNPJ"),
        ("GB", "number", "123456789", "at most 8 characters"),
        ("GB", "number", "4.4579E+05", "at most 8 characters"),
        ("PL", "number", "5260250274", "a NIP goes in `vat`"),
        ("PL", "vat", "5260250275", "check digit of this VAT number"),
        ("DE", "vat", "DE12", "not the form of a valid VAT number"),
        ("US", "vat", "VAT No.", "holds only a label"),
        ("GB", "lei", LEI[:-1] + "X", "LEI"),
        ("GB", "lei", LEI[:-1], "20 characters"),
        ("PL", "iban", wire.ACCOUNT[:-1] + "2", "check digit of this IBAN"),
        ("GB", "number", "--", "no letter or digit"),
    ],
)
def test_a_bad_identifier_is_refused_by_name(country, field, text, cause):
    with pytest.raises(BadInput, match=f"^{field}: .*{cause}"):
        parsed(country, **{field: text})


@pytest.mark.parametrize(
    ("expected", "typings"),
    [
        ("GB", ["gb", "uk", "U.K.", "United Kingdom", "GBR", "England & Wales", "GB-SCT"]),
        ("US-DE", ["US-DE", "us_de", "us de"]),
        ("NL", ["the Netherlands", "Holland"]),
        ("CI", ["Côte d’Ivoire", "Ivory Coast"]),
    ],
)
def test_typings_of_one_country(expected, typings):
    assert {parsed(text).country for text in typings} == {expected}


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("HRB 234567", "D2601V_HRB234567", True),
        ("Amtsgericht München, HRB 234 567", "D2601V_HRB234567", True),
        ("HRB 234567 (AG München)", "hrb234567", True),
        ("HRB 234567", "F1103R_HRB234567B", True),
        ("HRB 234567 B", "F1103R_HRB234567B", True),
        ("HRA 234567", "D2601V_HRB234567", False),
        ("HRB 34567", "D2601V_HRB234567", False),
        ("HRB 234567 KI", "HRB 234567 FL", False),
        ("M1201_HRB234567", "D2601V_HRB234567", False),
    ],
)
def test_a_german_number_with_and_without_its_court(one, other, is_same):
    assert same_number(one, other) is same_number(other, one) is is_same
