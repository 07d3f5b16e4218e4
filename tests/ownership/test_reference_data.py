"""Worked cases, the standard's examples and real groups, from the folder of reference data."""

import json

import pytest

from kyb.ownership.bods_import import analyse_bods
from tests.ownership.files import HIGH, LOW, MIDDLE, analyse, verdicts


def test_every_worked_case(reference_data):
    document = json.loads((reference_data / "data/ownership/cases.json").read_bytes())
    bands = {25: LOW, 50: MIDDLE, 75: HIGH}
    assert document
    for case in document:
        rows = [
            (
                it["owner"],
                it["owned"],
                it["min_pct"] if it["min_pct"] == it["max_pct"] else bands[it["min_pct"]],
            )
            for it in case["holdings"]
        ]
        ownership, expected = analyse(*rows, listed=case["sanctioned"]), case["expect"]
        for party, pct in expected.get("effective_pct", {}).items():
            assert ownership.effective_pct[party] == pytest.approx(tuple(pct), abs=0.001), case["id"]
        for regime, people in expected.get("ubos", {}).items():
            assert verdicts(ownership, regime) == dict.fromkeys(people, "met"), case["id"]
        for regime, caught in expected.get("blocked", {}).items():
            assert ownership.blocked[regime] == ("met" if caught else "not_met"), case["id"]


def summary(ownership):
    """The lowest effective shares of the EU's beneficial owners, and the causes of the gaps."""
    met = [party for party, verdict in verdicts(ownership, "eu").items() if verdict == "met"]
    return [ownership.effective_pct.get(party, [None])[0] for party in met], [
        gap.cause for gap in ownership.gaps
    ]


EXAMPLES = {
    "bods-package-annotations": ([], ["no_data"]),
    "bods-package-entity-owning-entity": ([], ["no_data"]),
    "bods-package-fi-soe": ([], []),
    "bods-package": ([100], []),
    "fermcat": ([100], []),
    "full-pep-declaration": ([25], []),
    "indirect-ownership": ([30], []),
    "joint-ownership": ([50, 50], []),
    "levent": ([None] * 3, ["arrangement", "undisclosed"]),
    "listed-company-exempt-from-disclosure": ([], []),
    "mixed-direct-and-indirect-ownership": ([100], []),
    "multiple-indirect-ownership": ([60], []),
    "multiple-tax-residencies": ([100], []),
    "mutilple-indirect-ownership-2": ([60], []),
    "nomination": ([], []),
    "plc-entity-statement": ([], []),
    "simple-pep-declaration": ([25], []),
    "tecido": ([], ["no_data"]),
    "01-direct-ownership": ([75], []),
    "10-circular-ownership": ([], ["loop"]),
    "11-anonymous-person": ([], ["undisclosed"]),
}


@pytest.mark.parametrize(("name", "expected"), EXAMPLES.items())
def test_published_examples(reference_data, name, expected):
    content = next((reference_data / "data/ownership").rglob(f"{name}.json")).read_bytes()
    assert summary(analyse_bods(content, json.loads(content)[0]["declarationSubject"])) == expected


@pytest.mark.parametrize(
    ("name", "subject", "parties", "gaps"),
    [
        ("biffa-plc", "GB-COH-04602885", 7, ["no_data"]),
        ("care-uk-social-care-limited", "GB-COH-08212279", 7, ["no_data"]),
        ("newcastle-united-football-company-limited", "GB-COH-11205113", 6, ["no_data"]),
        ("daily-mail-and-general-trust-p-l-c", "GB-COH-00184594", 6, ["arrangement"]),
        ("hornsea-1-limited", "GB-COH-07640868", 7, ["no_data", "no_data"]),
        ("bp-plc", "GB-COH-00102498", 1, ["no_data"]),
        ("taqa-bratani-limited", "GB-COH-05975475", 3, ["no_data"]),
        ("bank-saderat-plc", "GB-COH-01126618", 3, []),
        ("rosneft-deutschland-gmbh", "XI-LEI-391200PKEUF3Y2NUMW25", 2, ["no_data"]),
    ],
)
def test_real_groups(reference_data, name, subject, parties, gaps):
    ownership = analyse_bods((reference_data / f"data/ownership/real/{name}.json").read_bytes(), subject)
    assert (len(ownership.parties), [gap.cause for gap in ownership.gaps]) == (parties, gaps)


def test_a_listed_accounting_parent_reaches_the_record_from_another_source(reference_data):
    content = (reference_data / "data/ownership/real/bank-saderat-plc.json").read_bytes()
    ownership = analyse_bods(content, "GB-COH-01126618", ["XI-LEI-549300KBNGV4NYY3GE68"])
    assert set(ownership.blocked.values()) == {"possible"}
