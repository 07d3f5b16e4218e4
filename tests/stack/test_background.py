"""PEPs and disqualified directors in whole runs."""

import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from rich.console import Console

from kyb.api.client import path
from kyb.audit.recompute import recompute
from kyb.audit.verify import verify_bundle
from kyb_cli.views.hits import hits_view
from kyb_local.calls import aws_error
from kyb_local.demo import Article, Banned, Listed, Person, Post, Stake, World
from kyb_local.demo.wire import Response
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.results import checks, codes, coverage
from tests.support.wikidata import CONTACT, Wikidata, claim, human, item
from tests.support.world import inhabit

BANNED_ADA = Banned(Person(ADA.name, "1970-05-21"))


def with_a_minister():
    minister = human("Q1", ADA.name, "1970-05-21", P39=claim("Q2", "2021-03-04"))
    return Wikidata(minister, item("Q2", "Keeper of the <b>Purse", P279="Q83307"))


@contextmanager
def inhabited(stack, world, wikidata, **settings):
    with wikidata.served() as environ, inhabit(stack, world, **environ | settings) as providers:
        yield providers


def details(result):
    return " ".join(row.detail for row in result.coverage)


def printed(view):
    console = Console(width=200)
    with console.capture() as captured:
        console.print(view)
    return captured.get()


def audit(stack, result):
    return verify_bundle(stack.client.export(result.run_id, "bundle")[1]).runs[0].read()


@pytest.mark.parametrize(
    ("broken", "expected"),
    [
        (None, {"director_disqualified", "adverse_finding"}),
        ("match", {"source_unavailable", "adverse_finding"}),
        ("model_turn", {"director_disqualified", "research_incomplete"}),
    ],
)
def test_bans_are_searched_beside_research_and_neither_failure_harms_the_other(stack, broken, expected):
    has_begun = {"match": threading.Event(), "model_turn": threading.Event()}
    overlapped = []

    def around(call, proceed):
        if call.operation in has_begun:
            has_begun[call.operation].set()
            overlapped.append(all(event.wait(20) for event in has_begun.values()))
        if call.operation == broken:
            raise aws_error("ThrottlingException")
        return proceed()

    fined = Article(ACME.name, "https://news.example/a", "News", "Acme Widgets Ltd was fined for fraud.")
    with inhabit(stack, World([ACME], [fined], banned=[BANNED_ADA])):
        stack.around = around
        result = stack.run(REQUEST)
    assert (codes(result), set(overlapped)) == (expected, {True})


def test_a_clean_company_costs_one_search_and_is_cached(stack):
    wikidata, firm = Wikidata(), replace(ACME, posts=[Post(Person("Bo Ashby", None), "secretary")])
    with inhabited(stack, World([firm]), wikidata) as providers:
        result = stack.run(REQUEST)
        stack.run(REQUEST)
    assert (result.assessment.outcome, codes(result)) == ("clear", set())
    assert [it.params["q"] for it in providers.requests if "disqualified" in it.path] == [ADA.name]
    assert len(wikidata.requests) == 4
    assert all(CONTACT in request.headers["user-agent"] for request in wikidata.requests)
    assert "Wikidata is partial" in details(result)
    assert "PEPs were not screened" not in details(result)


def test_hits_are_shown_rated_cleared_withdrawn_and_recomputed(stack):
    with inhabited(stack, World([ACME], banned=[BANNED_ADA]), with_a_minister()):
        first = stack.run(REQUEST)
        assert (codes(first), checks(first)["sanctions"]) == (
            {"pep_potential", "director_disqualified"},
            "pass",
        )
        factors = {factor.code for factor in stack.client.customer(first.customer_id).rating.factors}
        assert factors == codes(first)
        page = stack.client.export(first.run_id, "html")[1].decode()
        assert "<bdi>Keeper of the &lt;b&gt;Purse, from 2021-03-04" in page
        assert all(f'href="{hit.url}"' in page for hit in first.screening.hits)

        for hit in first.screening.hits:
            stack.client.clear(first.run_id, hit.id, "Someone else")
        second = stack.run(REQUEST | {"fresh": True})
        assert stack.client.customer(first.customer_id).open_case_id is None
        assert second.assessment.outcome == "clear"
        assert [recompute(audit(stack, run)).disagreements for run in (first, second)] == [(), ()]

        for hit in first.screening.hits:
            stack.client.withdraw(second.run_id, hit.id, "It is her")
        assert stack.client.customer(first.customer_id).open_case_id

    contents = audit(stack, first)
    hidden = first.screening.model_copy(update={"hits": ()})
    forged = replace(contents, result=first.model_copy(update={"screening": hidden}))
    assert len(recompute(forged).disagreements) == 2
    assert "Keeper of the <b>Purse, from 2021-03-04" in printed(hits_view(first.screening.hits))


def test_a_run_that_searched_no_bans_still_recomputes(kyb):
    finished = kyb("verify", Path(__file__).parents[1] / "promises/9c1d9fa/bundle.zip", "--recompute")
    assert (finished.code, "disqualified" in finished.out) == (0, False)


def test_an_erasure_takes_both_sources_replies_out_of_the_cache(stack, tmp_path):
    def stored():
        return b"".join(file.read_bytes() for file in (tmp_path / "stack").glob("kyb.sqlite*")).lower()

    (tmp_path / "policy.toml").write_text("[retention]\nyears = 0")
    world = World([ACME], banned=[BANNED_ADA])
    with inhabited(stack, world, with_a_minister(), KYB_POLICY=str(tmp_path / "policy.toml")):
        customer_id = stack.run(REQUEST).customer_id
        marks = (b"quillon", b"purse", b"undertaking")
        assert all(mark in stored() for mark in marks)
        for act in ("closure", "erasure"):
            stack.client.post(path("customers", customer_id, act), reason="Asked for.")
    assert not [mark for mark in marks if mark in stored()]


def test_each_failure_is_an_outage_of_its_own_source(stack):
    wikidata = with_a_minister()
    with inhabited(stack, World([ACME], listed=[Listed(ACME)], banned=[BANNED_ADA]), wikidata) as providers:
        wikidata.intercept = lambda params: Response("<html>Slow down", 429)
        first = stack.run(REQUEST)
        wikidata.intercept = lambda params: None
        providers.override("companies_house", 403, path="disqualified")
        second = stack.run(REQUEST | {"reference": "another", "fresh": True})
    assert codes(first) >= {"sanctions_confirmed", "director_disqualified", "source_unavailable"}
    assert codes(second) >= {"sanctions_confirmed", "pep_potential", "source_unavailable"}
    states = [(coverage(run)["wikidata"], coverage(run)["companies_house"]) for run in (first, second)]
    assert states == [("unavailable", "checked"), ("checked", "unavailable")]
    assert checks(second)["ownership"] == "pass"


def test_a_register_with_no_such_search_leaves_a_clean_company_clear(stack):
    with inhabit(stack, World([ACME])) as providers:
        providers.override("companies_house", 404, path="disqualified")
        result = stack.run(REQUEST)
    assert (codes(result), coverage(result)["companies_house"]) == (set(), "checked")
    assert "Disqualified directors were not checked" in details(result)


def test_neither_source_stands_in_for_a_sanctions_list(stack):
    with inhabited(stack, World([ACME]), Wikidata(), KYB_SOURCES="companies_house,wikidata"):
        assert codes(stack.run(REQUEST)) == {"sanctions_not_covered"}


def test_wikidata_gets_three_calls_at_once_and_no_placeholder(stack):
    board = [Person(f"Bo {name}") for name in ("Ashby", "Birch", "Cole", "Dunn")]
    wikidata, seats, refused = Wikidata(), threading.Semaphore(3), []

    def slowly(params):
        if not seats.acquire(blocking=False):
            return refused.append(params)
        time.sleep(0.15)
        return seats.release()

    wikidata.intercept = slowly
    with inhabited(stack, World([replace(ACME, officers=board, owners=[Stake(None)])]), wikidata):
        result = stack.run(REQUEST)
    assert (refused, coverage(result)["wikidata"]) == ([], "checked")
    assert {it.params.get("search") for it in wikidata.requests} == {None, *(it.name for it in board)}
