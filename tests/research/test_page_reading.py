"""Whole runs, in which a model passes over pages and then reads each by itself."""

import pytest

from kyb_local.demo import Article, World
from tests.stack.test_research import Researched
from tests.support.acme import ACME
from tests.support.model import Reply, answer, calls, reading

OBLIQUE = "The till at Acme Widgets had a way of forgetting sales."
PAGES = {
    "https://news.example/oblique": OBLIQUE,
    "https://news.example/depot": "Acme Widgets opened a depot.",
    "https://news.example/fine": "Acme Widgets was fined for fraud.",
    "https://news.example/weather": "It rained.",
}
WORLD = World([ACME], [Article(ACME.name, url, "News", text) for url, text in PAGES.items()])
NARROW_SEARCH = calls(("web_search", {"query": "Acme fined site:nowhere.example"}))


def quiet_model(read_page):
    def script(request):
        if "page" in request.opening:
            return read_page(request.opening["page"])
        return answer() if request.turn else NARROW_SEARCH

    return script


def accounts(run):
    return {page.url.rpartition("/")[2]: (page.verdict, page.read_by) for page in run.research.pages}


@pytest.mark.parametrize("api", ["chat", "anthropic"])
def test_a_page_that_was_passed_over_is_read_alone_and_can_add_a_finding(stack, api):
    def read_page(page):
        return reading("adverse", 2, "labour_rights") if page["2"] == OBLIQUE else reading()

    run = Researched(stack, quiet_model(read_page), WORLD, api)

    assert accounts(run) == {
        "oblique": ("adverse", "model"),
        "depot": ("not_adverse", "model"),
        "fine": ("adverse", "keywords"),
    }
    assert (OBLIQUE, "labour_rights") in [(it.quote, it.category) for it in run.research.findings]
    assert [(len(it.words), it.body.get("tools")) for it in run.asked[2:]] == [(1, None)] * 2
    [searched] = [row.detail for row in run.result.coverage if row.source == "tavily"]
    assert "2 adverse, 1 not adverse. A model read 2, and only keywords read 1." in searched
    assert len(run.research.checklist_searches) == 2


@pytest.mark.parametrize(
    ("reply", "settings", "readings"),
    [(Reply(text="Looks fine."), {}, 2), (reading(), {"KYB_MAX_RUN_TOKENS": "1500"}, 0)],
    ids=["prose", "no tokens left"],
)
def test_a_page_that_the_model_did_not_read_is_credited_to_keywords(stack, reply, settings, readings):
    run = Researched(stack, quiet_model(lambda _: reply), WORLD, **settings)
    assert {read_by for _, read_by in accounts(run).values()} == {"keywords"}
    assert (len(run.asked), run.codes) == (2 + readings, {"adverse_finding"})
