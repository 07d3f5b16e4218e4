import pytest

from kyb.domain.sources import SOURCES
from kyb.settings import key_variable, url_variable
from kyb_cli.probe import probe
from kyb_local.demo import World, serve
from tests.support import wire_records as wire
from tests.support.keyless import KEYLESS


@pytest.fixture
def providers():
    with serve(World()) as providers:
        yield providers


def environment(providers, **settings):
    urls = {url_variable(name): f"http://127.0.0.1:{providers.server_port}/{name}" for name in SOURCES}
    keys = {key_variable(name): "invented-key" for name in SOURCES}
    return urls | keys | {"KYB_SOURCES": ",".join(SOURCES), "KYB_CONTACT": "ops@example.com"} | settings


def test_each_source_is_called_once(providers):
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
    }
    for source, body in replies.items():
        providers.override(source, body=body)
    probes = probe([*SOURCES, "ofac_sdn"], environment(providers))
    assert {name: it.ok for name, it in probes.items()} == dict.fromkeys(SOURCES, True)
    assert sorted(request.source for request in providers.requests) == sorted(SOURCES)


@pytest.mark.parametrize(("status", "body"), [(200, "<html>"), (200, {}), (404, ""), (401, ""), (None, "")])
def test_anything_but_a_good_reply_fails(providers, status, body):
    for source in SOURCES:
        providers.override(source, status, body)
    assert [it.ok for it in probe(SOURCES, environment(providers)).values()] == [False] * len(SOURCES)


def test_a_source_that_is_off_or_has_no_key_is_not_contacted(providers):
    environ = environment(providers, KYB_SOURCES="tavily,vies", KYB_TAVILY_API_KEY=" ")
    assert list(probe([*KEYLESS, "tavily"], environ)) == ["vies"]
    assert [request.source for request in providers.requests] == ["vies"]
