"""A remote matcher adds to what the lists found, and its failure takes nothing away."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from kyb.steps import match_plan
from kyb_local.calls import aws_error
from kyb_local.demo import Listed, Person, World, serve
from kyb_local.demo.wire import Response
from tests.support.acme import ACME, REQUEST
from tests.support.model import answer, serve_model
from tests.support.results import checks, codes, coverage
from tests.support.world import inhabit

BOARD = [Person(f"Bo {name}", "1980-01") for name in ("Ashby", "Birch", "Cole", "Dunn", "Eld", "Fry")]
LISTED_ACME = World([replace(ACME, officers=BOARD)], listed=[Listed(ACME)])


@contextmanager
def with_yente(stack, world, entities=(), **settings):
    """`entities` are its matches for the company. Yields the requests that it gets."""
    requests = []

    def answer(request):
        requests.append(request)
        responses = {}
        for key, query in request.body["queries"].items():
            results = list(entities) if query["schema"] == "Company" else []
            responses[key] = {"results": results, "total": {"value": len(results)}}
        return Response({"responses": responses})

    with serve(World()) as yente:
        yente.answer = answer
        settings["KYB_SOURCES"] = "companies_house,ofac_sdn,opensanctions"
        settings["KYB_OPENSANCTIONS_URL"] = f"http://127.0.0.1:{yente.server_port}/opensanctions"
        with inhabit(stack, world, **settings):
            yield requests


def entity(id, topic="debarment", **more):
    properties = {"topics": [topic]}
    return dict(id=id, caption="Acme", schema="Company", score=0.9, match=True, properties=properties, **more)


def test_every_party_is_asked_about_a_few_at_a_time(stack):
    with with_yente(stack, LISTED_ACME) as requests:
        result = stack.run(REQUEST)
    queries = [query for request in requests for query in request.body["queries"].values()]
    assert {query["properties"]["name"][0] for query in queries} >= {it.name for it in result.officers}
    assert max(len(request.body["queries"]) for request in requests) <= 4
    assert {str(request.params["limit"]) for request in requests} == {"10"}


def test_research_waits_for_a_matcher_of_sanctions_and_is_told_what_it_found(stack):
    with (
        serve_model([answer()]) as model,
        with_yente(stack, World([ACME]), [entity("L-1", "sanction")], **model.environment),
    ):
        result = stack.run(REQUEST)
    [asked] = model.requests
    assert f"sanctions {checks(result)['sanctions']}" in asked.opening["report"]
    assert checks(result)["sanctions"] not in ("pass", "inconclusive")


def test_a_listed_company_stays_listed_while_the_matcher_is_rate_limited(stack, monkeypatch):
    monkeypatch.setattr(match_plan, "PATIENCE", timedelta(seconds=0.3))
    with with_yente(stack, LISTED_ACME, KYB_RATE_LIMITS="opensanctions=1/300"):
        result = stack.run(REQUEST)
    assert result.status == "completed"
    assert codes(result) >= {"sanctions_confirmed", "source_unavailable"}
    assert coverage(result)["opensanctions"] == "unavailable"


@pytest.mark.parametrize("broken", ["match", "screen"])
def test_the_lists_hits_outlive_a_later_step_that_always_fails(stack, broken):
    def around(call, proceed):
        is_later = call.params.get("matched") or "position" in call.params
        if (call.service, call.operation) == ("lambda", broken) and is_later:
            raise aws_error("ThrottlingException")
        return proceed()

    with with_yente(stack, LISTED_ACME):
        stack.around = around
        result = stack.run(REQUEST)
    assert codes(result) >= {"sanctions_confirmed", "source_unavailable"}


@pytest.mark.parametrize(
    ("later", "status"),
    [
        (entity("L-9", referents=["L-1", "L-2"]), "cleared"),
        (entity("L-9", referents=["L-2"]), "potential"),
        (entity("L-9", "sanction", referents=["L-1"]), "potential"),
    ],
    ids=["renamed", "another entity", "renamed and now sanctioned"],
)
def test_a_clearance_follows_an_entity_whose_id_alone_has_changed(stack, later, status):
    entities = [entity("L-1")]
    with with_yente(stack, World([ACME]), entities):
        first = stack.run(REQUEST)
        stack.client.clear(first.run_id, first.screening.hits[0].id, "Another firm")
        entities[:] = [later]
        second = stack.run(REQUEST | {"fresh": True})
    assert [(hit.entry_id, hit.status) for hit in second.screening.hits] == [("L-9", status)]
