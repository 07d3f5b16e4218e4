"""Whole runs, in which a model reads each page by itself."""

import threading
from dataclasses import replace

import pytest

from kyb_local.calls import aws_error
from kyb_local.demo import Article, World
from tests.stack.test_research import ORDER, Researched
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.model import Reply, answer, calls, is_reading, reading
from tests.support.results import codes
from tests.support.world import inhabit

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
def test_a_page_is_read_alone_and_can_add_a_finding(stack, api):
    def read_page(page):
        return reading("adverse", 2, "labour_rights") if page["2"] == OBLIQUE else reading()

    run = Researched(stack, quiet_model(read_page), WORLD, api)

    assert accounts(run) == {
        "oblique": ("adverse", "model"),
        "depot": ("not_adverse", "model"),
        "fine": ("adverse", "keywords"),
    }
    assert (OBLIQUE, "labour_rights") in [(it.quote, it.category) for it in run.research.findings]
    assert [(len(it.words), it.body.get("tools")) for it in run.asked if is_reading(it)] == [(1, None)] * 2
    [searched] = [row.detail for row in run.result.coverage if row.source == "tavily"]
    assert "2 adverse, 1 not adverse. A model read 2, and only keywords read 1." in searched
    assert len(run.research.checklist_searches) == 2


def read_honestly(page):
    number = next((int(number) for number, text in page.items() if text == OBLIQUE), None)
    return reading("adverse", number) if number else reading()


def news(texts, about=ACME.name):
    return [
        Article(about, f"https://news.example/{about[:3]}{n}", "News", text) for n, text in enumerate(texts)
    ]


def depots(count):
    return [f"Acme Widgets opened depot {n}." for n in range(count)]


def quotes(run):
    return [finding.quote for finding in run.research.findings]


ONE_PAGE = World([ACME], news(depots(1)))


@pytest.mark.parametrize(
    ("reply", "settings", "readings"),
    [
        (Reply(text="Looks fine."), {}, 1),
        (Reply(status=401), {}, 1),
        (reading(), {"KYB_MAX_RUN_TOKENS": "1500"}, 0),
    ],
    ids=["prose", "refused", "no tokens left"],
)
def test_a_page_that_the_model_did_not_read_is_never_clear(stack, reply, settings, readings):
    run = Researched(stack, quiet_model(lambda _: reply), ONE_PAGE, **settings)
    assert list(accounts(run).values()) == [("not_adverse", "keywords")]
    assert (len(run.asked), run.codes) == (2 + readings, {"research_incomplete"})


@pytest.mark.parametrize("last", [OBLIQUE, "Acme Widgets won a prize."], ids=["bad news", "innocent"])
def test_no_count_of_pages_and_no_length_keeps_a_sentence_from_the_model(stack, last):
    long_page = " ".join([*depots(200), last])
    # The checklist finds twenty pages under the company's name, and then six under its owner's.
    world = World([ACME], [*news(depots(20)), *news([*depots(5), long_page], ADA.name)])
    run = Researched(stack, quiet_model(read_honestly), world)

    assert [read_by for _, read_by in accounts(run).values()] == ["model"] * 26
    assert (quotes(run), run.codes) == (([last], {"adverse_finding"}) if last == OBLIQUE else ([], set()))
    [searched] = [row.detail for row in run.result.coverage if row.source == "tavily"]
    assert "more such pages than the 20 that Tavily gives: 1." in searched


@pytest.mark.parametrize(
    ("last", "expected"),
    [("Acme Widgets was fined for fraud.", {"adverse_finding"}), (ORDER, set())],
    ids=["about the company", "about nobody"],
)
def test_a_page_far_down_a_search_counts_only_if_it_is_about_the_company(stack, last, expected):
    with inhabit(stack, World([ACME], news([*["It rained."] * 18, last]))):
        result = stack.run(REQUEST)
    assert (codes(result), result.research.searches_cut_short) == (expected, ())


def test_pages_are_read_during_the_next_turn_and_again_when_a_search_adds_to_one(stack):
    later = Article("tills", ONE_PAGE.articles[0].url, "News", OBLIQUE)
    together = threading.Barrier(2, timeout=20)

    def script(request):
        if is_reading(request) or request.turn:
            together.wait()
        if is_reading(request):
            return read_honestly(request.opening["page"])
        return [NARROW_SEARCH, calls(("web_search", {"query": "tills"})), answer()][request.turn]

    run = Researched(stack, script, World([ACME], [*ONE_PAGE.articles, later]))
    assert (quotes(run), run.codes, len(run.asked)) == ([OBLIQUE], {"adverse_finding"}, 5)


def test_pages_wait_for_the_report_when_tokens_are_short_and_the_budget_holds(stack):
    def script(request):
        if is_reading(request):
            return replace(reading(), tokens=300)
        return replace(NARROW_SEARCH if request.tools else answer(), tokens=500)

    run = Researched(stack, script, World([ACME], news(depots(6))), KYB_MAX_RUN_TOKENS="3500")
    assert (run.codes, run.research.hops, len(run.asked)) == (set(), 1, 8)
    assert run.research.input_tokens + run.research.output_tokens <= 3500


@pytest.mark.parametrize(
    ("broken", "expected"),
    [(1, set()), (0, {"adverse_finding"})],
    ids=["the reading", "the turn"],
)
def test_a_turn_and_a_reading_outlive_each_others_failure(stack, broken, expected):
    def around(call, proceed):
        if call.operation == "model_turn" and call.params.get("position") == broken:
            raise aws_error("ThrottlingException")
        return proceed()

    stack.around = around
    run = Researched(stack, quiet_model(read_honestly), World([ACME], news([OBLIQUE])))
    assert run.codes == {"research_incomplete", *expected}
    assert bool(run.research.summary) == bool(broken)
