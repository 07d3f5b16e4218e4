import pytest

from kyb.domain.errors import BadInput
from kyb.domain.sources import SOURCES
from kyb.settings import key_variable, load_settings, url_variable
from kyb_cli.lists import update
from kyb_local.demo import Listed, Person, World, serve
from kyb_local.functions import RUNTIME_VARIABLES
from tests.support import wire_records as wire
from tests.support.acme import REQUEST


@pytest.fixture
def providers():
    with serve(World(listed=[Listed(Person("Tymur Dravenko"))])) as providers:
        yield providers


def environment(providers, **settings):
    urls = {url_variable(name): f"http://127.0.0.1:{providers.server_port}/{name}" for name in SOURCES}
    keys = {key_variable(name): "invented-key" for name in SOURCES}
    return urls | keys | {"KYB_SOURCES": ",".join(SOURCES), "KYB_CONTACT": "ops@example.com"} | settings


def probe(stack, environ, source=None):
    stack.configure(environ)
    return {state.source: state.probe for state in stack.client.probe_sources(source) if state.probe}


def state_of(stack, source, /, **options):
    return next(state for state in stack.client.sources(**options) if state.source == source)


def test_each_source_is_called_once(stack, providers):
    replies = {
        "gleif": {"data": wire.lei_record(1, "A", "CH")},
        "vies": wire.verdict(wire.DUTCH_VAT),
        "pl_krs": wire.extract(wire.KRS, "A", wire.NIP),
        "pl_vat": {"result": {"subject": None}},
        "fr_entreprises": {"results": []},
        "no_brreg": wire.norwegian(wire.ORGNR, "A"),
        "cz_ares": {"ico": "1"},
        "sk_rpo": {"results": []},
        "lv_ur": {"result": {}},
        "gr_gemi": {"searchResults": []},
        "br_cnpj": {"cnpj": "1"},
        "us_sec": {"cik": "1"},
        "opensanctions": {"responses": {}},
        "wikidata": {"search": []},
    }
    for source, body in replies.items():
        providers.override(source, body=body)
    probes = probe(stack, environment(providers))
    assert {name: it.ok for name, it in probes.items()} == dict.fromkeys(SOURCES, True)
    assert sorted(request.source for request in providers.requests) == sorted(SOURCES)


@pytest.mark.parametrize(("status", "body"), [(200, "<html>"), (200, {}), (404, ""), (None, "")])
def test_anything_but_a_good_reply_fails(stack, providers, status, body):
    for source in SOURCES:
        providers.override(source, status, body)
    assert [it.ok for it in probe(stack, environment(providers)).values()] == [False] * len(SOURCES)


def test_a_source_that_is_off_or_has_no_key_is_not_contacted(stack, providers):
    environ = environment(providers, KYB_SOURCES="tavily,vies", KYB_TAVILY_API_KEY=" ")
    assert list(probe(stack, environ)) == ["vies"]
    assert [request.source for request in providers.requests] == ["vies"]
    with pytest.raises(BadInput, match="vies"):
        probe(stack, environ, "tavily")


def test_a_probe_keeps_to_the_sources_limit(stack, providers):
    environ = environment(providers, KYB_RATE_LIMITS="tavily=1/86400")
    assert [probe(stack, environ, "tavily")["tavily"].ok for _ in range(2)] == [True, False]
    assert len(providers.requests) == 1


def test_a_source_is_failing_from_a_runs_error_until_its_next_success(stack, providers):
    environ = environment(providers, KYB_SOURCES="companies_house")
    stack.configure(environ)
    assert not state_of(stack, "companies_house").failing
    providers.override("companies_house", 401, times=1)
    stack.run(REQUEST)
    broken = state_of(stack, "companies_house")
    assert (broken.on, broken.failing, broken.last_success_at) == (True, True, None)
    assert "HTTP 401" in broken.last_error.detail

    stack.run(REQUEST)
    mended = state_of(stack, "companies_house")
    assert (mended.failing, mended.last_error) == (False, broken.last_error)
    assert mended.last_success_at > broken.last_error.at


def test_a_list_is_failing_from_a_failed_download_until_its_next_refresh(stack, providers):
    address = f"http://127.0.0.1:{providers.server_port}/ofac_sdn"
    environ = {"KYB_SOURCES": "ofac_sdn", url_variable("ofac_sdn"): address}
    stack.configure(environ)
    providers.override("ofac_sdn", 403, times=1)
    stack.invoke("refresh_lists", {})
    broken = state_of(stack, "ofac_sdn")
    assert (broken.failing, "HTTP 403" in broken.last_error.detail) == (True, True)

    update(stack.lists_dir, ["ofac_sdn"], load_settings(environ))
    assert not state_of(stack, "ofac_sdn").failing


def test_a_deployed_stack_gives_its_own_remedies(stack, monkeypatch):
    assert "kyb keys set tavily --stack prod" in state_of(stack, "tavily", stack="prod").turn_on
    monkeypatch.setitem(RUNTIME_VARIABLES, "AWS_LAMBDA_FUNCTION_NAME", "api")
    stack.configure({"KYB_SOURCES": "un"})
    advice = " ".join(f"{state.why} {state.turn_on}" for state in stack.client.sources())
    assert "--stack local" in advice
    assert "the Contact parameter" in advice
    assert "KYB_" not in advice
    assert "kyb lists" not in advice
