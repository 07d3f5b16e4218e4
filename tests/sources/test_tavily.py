from datetime import date

import pytest

from kyb.sources.tavily import search_web
from kyb_local.demo import Article, World, serve
from tests.support.direct import DirectAsker
from tests.support.recordings import sample

ARTICLE = Article("Acme Ltd", "https://news.example/a", "A depot", "Acme opened a depot.")


@pytest.fixture
def providers():
    with serve(World(articles=[ARTICLE])) as providers:
        yield providers


def search(providers, query="Acme fraud"):
    return search_web(DirectAsker(providers), query)


def test_pages_are_found_and_the_key_travels_in_a_header(providers):
    [page] = search(providers).pages
    assert (page.url, page.title, page.text) == (ARTICLE.url, ARTICLE.title, ARTICLE.text)
    [request] = providers.requests
    assert request.headers["authorization"] == "Bearer demo-key-tavily"
    assert "demo-key" not in str(request.body)


def test_a_search_that_finds_nothing_still_ran(providers):
    assert search(providers, "nobody " * 100).pages == ()
    assert len(providers.requests[0].body["query"]) == 400


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2024-03-05T10:00:00Z", date(2024, 3, 5)),
        ("Tue, 05 Mar 2024 10:00:00 GMT", date(2024, 3, 5)),
        ("last week", None),
        (None, None),
    ],
)
def test_dates(providers, text, day):
    providers.override(
        "tavily", body={"results": [{"url": ARTICLE.url, "content": "", "published_date": text}]}
    )
    assert search(providers).pages[0].published_on == day


@pytest.mark.parametrize(
    "body", ["<html></html>", "", {}, {"results": {}}, {"results": None}, {"results": [{}]}]
)
def test_an_unknown_shape_is_unreadable(providers, body):
    providers.override("tavily", body=body)
    assert "could not be read" in search(providers).detail


@pytest.mark.parametrize(
    ("name", "host"),
    [
        ("basic_search", "medium.com"),
        ("search_with_include_domains", "arxiv.org"),
        ("factory_with_bound_params", "arxiv.org"),
    ],
)
def test_recorded_searches(providers, reference_data, name, host):
    body = sample(reference_data, "tavily", f"{name}.json")
    providers.override("tavily", body=body)
    pages = search(providers).pages
    assert len(pages) == body.count('"url"')
    assert host in pages[0].url
    assert all(page.title and page.text for page in pages)


@pytest.mark.parametrize(
    ("status", "outcome"), [(401, "refused"), (429, "throttled"), (432, "quota_spent"), (433, "quota_spent")]
)
def test_recorded_errors(providers, reference_data, status, outcome):
    providers.override("tavily", status, sample(reference_data, "tavily", f"error_{status}.json"))
    asker = DirectAsker(providers)
    assert search_web(asker, "Acme").status == "unavailable"
    assert asker.calls[0].outcome == outcome
