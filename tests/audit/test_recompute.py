"""A bundle that nobody touched verifies, and gives the run's own verdicts again, however the run went."""

import pytest

from kyb.audit.recompute import recompute
from kyb.audit.verify import verify_bundle
from kyb_local.demo import DEMO_WORLD, World
from tests.support.keyless import without_keys
from tests.support.keyless_recordings import BLOOMBERG, recorded
from tests.support.model import answer, calls, finding, serve_model
from tests.support.recordings import play_recordings
from tests.support.world import inhabit

HAULIER = {"name": "Grimswade Haulage Ltd", "country": "GB"}


def audited(stack, request):
    result = stack.run(request)
    assert result.status != "failed"
    found = verify_bundle(stack.client.export(result.run_id, "bundle")[1])
    assert found.mismatches == []
    recomputed = recompute(found.runs[0].read())
    assert recomputed.disagreements == ()
    return result, recomputed


def test_a_models_quotes_from_a_page_its_date_and_a_record_all_stand(stack):
    def script(conversation):
        if not conversation.turn:
            return calls(("web_search", {"query": "Grimswade Haulage"}))
        record, page = conversation.opening["results"][0], conversation.results[0]["results"][0]
        return answer(
            finding(record["source_url"], record["text"].split("\n")[0], adverse=False),
            finding(page["source_url"], page["text"], page["text"].split(". ")[0]),
        )

    with inhabit(stack, DEMO_WORLD) as providers, serve_model(script) as model:
        stack.configure(providers.environment | model.environment)
        result, _ = audited(stack, HAULIER)
    assert [it.source for it in result.research.evidence] == ["companies_house", "tavily"]


def test_the_runs_own_settings_are_used_and_not_todays(stack):
    settings = {"KYB_OPENCORPORATES_MAX_RESULTS": "3", "KYB_OWNER_THRESHOLD_PCT": "10"}
    with inhabit(stack, DEMO_WORLD, KYB_SOURCES="opencorporates", **settings):
        result, recomputed = audited(stack, HAULIER)
    assert (result.company.number, recomputed.unanswered) == ("99000003", ())


def test_an_outage_is_replayed_as_one(stack):
    with inhabit(stack, DEMO_WORLD) as providers:
        providers.override("companies_house", 401, path="officers|control")
        result, _ = audited(stack, HAULIER)
    assert "source_unavailable" in {reason.code for reason in result.assessment.reasons}


def test_a_run_with_no_source_has_a_bundle(stack):
    result, _ = audited(
        stack, HAULIER | {"people": [{"name": "Ada Quillon", "roles": ["owner"], "pct": 100}]}
    )
    assert result.company is None


@pytest.mark.parametrize(
    ("source", "number"),
    [
        *(("companies_house", it) for it in ("00445790", "04138203", "SC535479", "07640868")),
        *(("opencorporates", it) for it in ("02010127", "00102498")),
    ],
)
def test_recorded_british_companies(stack, reference_data, source, number):
    with inhabit(stack, World(), KYB_SOURCES=f"{source},ofac_sdn") as providers:
        play_recordings(providers, reference_data)
        result, recomputed = audited(stack, {"name": "Any", "country": "GB", "number": number})
    assert (result.company.number, recomputed.unanswered) == (number, ())


def test_recorded_companies_of_the_keyless_registers(stack, reference_data):
    registers = recorded(reference_data)
    taxpayer = next(it for it in registers.taxpayers if it["krs"] and it["accountNumbers"])
    requests = [
        {"country": "US", "lei": BLOOMBERG},
        {"country": "NO", "number": "915330193"},
        {"country": "FR", "number": registers.french[0]["siren"]},
        {"country": "PL", "vat": taxpayer["nip"], "iban": taxpayer["accountNumbers"][0]},
        {"country": "PL", "number": registers.extracts[0]["odpis"]["naglowekA"]["numerKRS"]},
    ]
    with without_keys(stack, registers.answer):
        for request in requests:
            result, recomputed = audited(stack, {"name": "Any", **request})
            assert result.company or "vat" in request
            assert recomputed.unanswered == ()
