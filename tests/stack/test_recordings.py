"""Whole runs on the providers' real replies, and on providers that misbehave."""

import pytest

from kyb_local.demo import Firm, Listed, Person, World
from tests.support.acme import ACME, REQUEST
from tests.support.recordings import play_recordings
from tests.support.results import checks, codes
from tests.support.world import inhabit

REGISTER_ONLY = "companies_house,ofac_sdn"


@pytest.fixture
def run_recorded(stack, reference_data):
    def run(name, number, sources=REGISTER_ONLY):
        with inhabit(stack, World(), KYB_SOURCES=sources) as providers:
            play_recordings(providers, reference_data)
            return stack.run({"name": name, "country": "GB", "number": number})

    return run


def test_a_record_that_was_last_refreshed_years_ago_is_no_pass(run_recorded):
    result = run_recorded("Gardners Books Ltd", "02010127", "opencorporates,ofac_sdn")
    assert (result.company.name, result.company.status) == ("GARDNERS BOOKS LIMITED", "active")
    assert checks(result).items() >= {("registration", "inconclusive"), ("ownership", "inconclusive")}
    assert "registration_stale" in codes(result)
    assert len(result.officers) == 3
    assert result.assessment.outcome != "clear"


def test_a_listed_company_needs_no_owners(run_recorded):
    result = run_recorded("Tesco plc", "445790")
    assert checks(result).items() >= {("registration", "pass"), ("name", "pass"), ("ownership", "pass")}
    # The recording holds 2 of 74 officers.
    assert codes(result) == {"officers_incomplete"}


def test_only_the_current_parent_is_followed_and_its_number_is_padded(run_recorded):
    result = run_recorded("Royal Mail Group Ltd", "04138203")
    assert {party.number for party in result.ownership.parties} == {"04138203", "03229377"}
    # The parent's own record was not recorded.
    assert checks(result).items() >= {("registration", "pass"), ("ownership", "inconclusive")}


def test_a_dissolved_company_goes_to_review(run_recorded):
    result = run_recorded("JR Girders Ltd", "sc535479")
    assert (result.company.status, checks(result)["registration"]) == ("dissolved", "fail")
    assert result.assessment.outcome == "review"


@pytest.mark.parametrize(
    ("status", "body"),
    [(401, "{}"), (403, "{}"), (429, "{}"), (500, "{}"), (200, "<html>Down</html>"), (200, ""), (None, "")],
)
def test_registers_that_fail_give_a_retryable_review_and_their_replies_are_kept(stack, status, body):
    sources = ("companies_house", "opencorporates")
    with inhabit(stack, World([ACME])) as providers:
        for source in sources:
            providers.override(source, status, body)
        result = stack.run(REQUEST)
    assert (result.assessment.outcome, checks(result)["registration"]) == ("review", "inconclusive")
    assert "company_not_found" not in codes(result)
    assert any(reason.retryable for reason in result.assessment.reasons)
    logged = {(call.source, call.status, call.response) for call in stack.calls(result.run_id).provider_calls}
    assert {call for call in logged if call[0] != "tavily"} == {(source, status, body) for source in sources}


@pytest.mark.parametrize(
    ("source", "path", "status"),
    [
        ("companies_house", "officers", 500),
        ("companies_house", "control$", 500),
        ("companies_house", "statements", 500),
        ("tavily", "", 432),
    ],
)
def test_a_clean_company_is_not_clear_while_one_lookup_fails(stack, source, path, status):
    with inhabit(stack, World([ACME]), KYB_SOURCES=f"{REGISTER_ONLY},tavily") as providers:
        providers.override(source, status, path=path)
        result = stack.run(REQUEST)
    assert (checks(result)["registration"], result.assessment.outcome) == ("pass", "review")
    assert any(reason.retryable for reason in result.assessment.reasons)


def test_a_listed_officer_on_the_second_page_is_found(stack):
    listed = Person("Radomir Velkazhny", "1961-08")
    officers = [Person(f"Ada Quillon{n}") for n in range(40)] + [listed]
    world = World(
        [Firm(ACME.name, ACME.number, officers=officers, owners=ACME.owners)], listed=[Listed(listed)]
    )
    with inhabit(stack, world, KYB_SOURCES=REGISTER_ONLY):
        result = stack.run(REQUEST)
    assert len(result.officers) == 41
    assert [hit.party for hit in result.screening.hits] == [result.officers[-1].id]
    assert result.assessment.outcome == "review"


def test_a_company_found_by_its_former_name_is_read_in_full(stack):
    renamed = Firm(
        "NEW NAME LTD", ACME.number, former_names=[ACME.name], profile={"accounts": {"overdue": True}}
    )
    with inhabit(stack, World([renamed]), KYB_SOURCES=REGISTER_ONLY):
        result = stack.run({"name": ACME.name, "country": "GB"})
    assert codes(result) >= {"name_former", "filings_overdue"}
