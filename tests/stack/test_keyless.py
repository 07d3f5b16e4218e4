"""Whole runs with no key at all."""

import pytest

from kyb_local.demo import Firm, Listed, World
from kyb_local.demo.wire import Response
from tests.benchmarks.quota import crowd
from tests.support import wire_records as wire
from tests.support.keyless import without_keys
from tests.support.keyless_recordings import BLOOMBERG, SHELL, recorded
from tests.support.results import checks, codes, coverage
from tests.support.world import inhabit


def test_a_company_whose_register_names_its_owner_is_clear_and_nothing_is_asked_twice(stack):
    request = {"name": "Tindvik Snekkeri", "country": "Norway", "vat": "999 000 010 MVA"}
    with without_keys(stack, wire.invented().answer) as providers:
        first, second = stack.run(request), stack.run(request)
    assert (first.assessment.outcome, second.assessment.outcome) == ("clear", "clear")
    assert set(checks(first).values()) == {"pass"}
    asked = [(it.source, it.path, *it.params.items()) for it in providers.requests]
    assert len(asked) == len(set(asked))
    assert {call.cached for call in stack.calls(second.run_id).provider_calls} == {True}


def test_a_nip_leads_to_the_court_register_and_the_account_is_checked(stack):
    with without_keys(stack, wire.invented().answer):
        result = stack.run(
            {"name": "Wierzbex sp. z o.o.", "country": "PL", "vat": wire.NIP, "iban": wire.ACCOUNT}
        )
    assert (result.company.number, result.company.lei) == (wire.KRS, wire.lei(2))
    assert checks(result).items() >= {
        (name, "pass") for name in ("registration", "name", "vat", "bank_account")
    }
    # The register masks people.
    assert (result.assessment.outcome, codes(result)) == (
        "request_information",
        {"ownership_gap", "officers_incomplete"},
    )


def test_an_accounting_parent_is_screened_and_is_no_beneficial_owner(stack):
    listed = Listed(Firm("Zorvik Industrial Holding AG", "1", "CH"))
    with without_keys(stack, wire.invented().answer, [listed]):
        result = stack.run({"name": "Falkenried Maschinen GmbH", "country": "DE", "vat": wire.GERMAN_VAT})
    assert [hit.matched_name.casefold() for hit in result.screening.hits] == [listed.party.name.casefold()]
    assert not any(result.ownership.beneficial_owners.values())
    assert (checks(result)["vat"], result.assessment.outcome) == ("warning", "review")


def test_namesakes_end_in_a_choice_that_starts_another_run(stack):
    registers = wire.invented()
    registers.french.append(wire.french(wire.siren(2), "BRUMELLE ET FILS"))
    with without_keys(stack, registers.answer):
        first = stack.run({"name": "Brumelle & Fils", "country": "FR"})
        second = stack.client.wait(stack.client.choose(first.run_id, first.candidates[1].id))
    assert (first.status, len({it.address for it in first.candidates})) == ("needs_input", 2)
    assert (second.company.number, second.previous_run_id) == (wire.siren(2), first.run_id)
    assert (len(second.officers), codes(second)) == (1, {"ownership_not_covered"})


def test_a_busy_vies_is_inconclusive_retried_and_not_cached(stack):
    registers = wire.invented()
    registers.pages["vies", ""] = {
        "actionSucceed": False,
        "errorWrappers": [{"error": "MS_MAX_CONCURRENT_REQ"}],
    }
    request = {"name": "Molenwiek BV", "country": "NL", "vat": wire.DUTCH_VAT}
    with without_keys(stack, registers.answer, sources=["vies"]):
        busy = stack.run(request)
        registers.pages.clear()
        later = stack.run(request)
    assert (checks(busy)["vat"], coverage(busy)["vies"], busy.assessment.outcome) == (
        "inconclusive",
        "unavailable",
        "review",
    )
    assert any(reason.retryable for reason in busy.assessment.reasons)
    assert len(stack.calls(busy.run_id).provider_calls) > 1
    assert (checks(later)["vat"], coverage(later)["vies"]) == ("pass", "checked")


def test_a_bot_check_is_not_coverage(stack):
    with without_keys(stack, lambda _: Response("<html>Are you human?</html>"), sources=["pl_vat", "pl_krs"]):
        result = stack.run({"name": "Wierzbex", "country": "PL", "vat": wire.NIP, "iban": wire.ACCOUNT})
    assert {checks(result)[name] for name in ("registration", "vat", "bank_account")} == {"inconclusive"}
    assert (coverage(result)["pl_vat"], codes(result)) == ("unavailable", {"source_unavailable"})


@pytest.mark.parametrize("limit", ["known", "unannounced"])
def test_runs_side_by_side_lose_no_check_to_a_limit(stack, limit):
    stack.workflow.retry_scale = 0.3
    outcome = crowd(stack, runs=4, calls=4, window_s=1, limit=limit)
    assert outcome.clear == 4


@pytest.mark.parametrize(
    ("request_", "parties", "expected"),
    [
        (
            {"name": "EasySolar sp. z o.o.", "country": "PL", "number": "405063"},
            4,
            {"ownership_gap", "ownership_small_holder", "officers_incomplete"},
        ),
        ({"name": "Danone SA", "country": "FR"}, 1, {"ownership_not_covered"}),
        ({"name": "1Vask A/S", "country": "NO"}, 1, {"company_insolvent", "ownership_not_covered"}),
        (
            {"name": "Bloomberg Finance LP", "country": "US", "lei": BLOOMBERG},
            3,
            {"ownership_gap", "officers_incomplete"},
        ),
        (
            {"name": "Unilever plc", "country": "GB", "number": "41424", "lei": SHELL},
            1,
            {"identifiers_conflict", "ownership_gap", "officers_incomplete"},
        ),
    ],
)
def test_real_replies(stack, reference_data, request_, parties, expected):
    with without_keys(stack, recorded(reference_data).answer):
        result = stack.run(request_)
    assert (checks(result)["name"], len(result.ownership.parties), codes(result)) == (
        "pass",
        parties,
        expected,
    )


@pytest.mark.parametrize(("number", "found"), [("HRB 234567", "D2601V_HRB234567"), ("HRB 234568", None)])
def test_a_german_number_without_its_court_confirms_what_the_name_finds(stack, number, found):
    firms = [Firm("Falkenried GmbH", it, "DE") for it in ("D2601V_HRB234567", "M1201_HRB11")]
    with inhabit(stack, World(firms)):
        result = stack.run({"name": "Falkenried GmbH", "country": "DE", "number": number})
    assert (result.company and result.company.number) == found
