"""Tavily's web search, for adverse media, and its extract endpoint, for a declared website."""

import re
from contextlib import suppress
from datetime import date
from email.utils import parsedate_to_datetime

from kyb.domain.lookup import Missing
from kyb.domain.run.logs import CallOutcome
from kyb.domain.value import Value
from kyb.settings import RateLimit
from kyb.sources.fields import as_rows
from kyb.sources.source import Asker, Question, Reply, Source, by_status, not_found

MAX_QUERY_CHARACTERS = 400
MAX_PAGES = 20
"""The most that Tavily gives. A search costs the same however many it asks for."""
FETCH_TIMEOUT_S = 6
"""Under the source's deadline, so that a slow website is not taken for an outage of Tavily."""


class WebPage(Value):
    url: str
    title: str
    text: str
    """From a search, only the fragments that the engine chose."""
    published_on: date | None = None


class WebResults(Value):
    """No pages means that the search ran and found nothing."""

    pages: tuple[WebPage, ...]


def _question(query: str) -> Question:
    body = {
        "query": query[:MAX_QUERY_CHARACTERS],
        "search_depth": "basic",
        "topic": "general",
        "max_results": MAX_PAGES,
    }
    return Question("search", "/search", body=body)


def _classify(status: int, body: str) -> CallOutcome:
    # Tavily's own statuses for a spent plan and a spent pay-as-you-go cap.
    return "quota_spent" if status in (432, 433) else by_status(status, body)


TAVILY = Source(
    name="tavily",
    title="Tavily",
    base_url="https://api.tavily.com",
    offers="Adverse media from the web",
    left_undone="Adverse media was not searched.",
    probe=_question("company register"),
    probe_field="results",
    authorize=lambda key: {"Authorization": f"Bearer {key}"},
    key_from="https://app.tavily.com",
    rate_limits=(RateLimit(calls=100, window_s=60),),
    classify=_classify,
)


def search_web(asker: Asker, query: str) -> WebResults | Missing:
    return asker.ask(TAVILY, _question(query), _read_results)


def extract_page(asker: Asker, website: str) -> WebPage | Missing:
    url = website if "://" in website else f"https://{website}"
    if not re.fullmatch(r"https?://[^\s/]+\.[^\s/]+(/\S*)?", url, re.IGNORECASE):
        return not_found(TAVILY, "It is not a web address.")
    body = {"urls": [url], "extract_depth": "basic", "format": "text", "timeout": FETCH_TIMEOUT_S}
    return asker.ask(TAVILY, Question("extract", "/extract", body=body), _read_page)


def _read_page(reply: Reply) -> WebPage | Missing:
    """A page that could not be fetched comes with status 200, under `failed_results`."""
    for row in as_rows(reply.json()["results"]):
        if text := (row["raw_content"] or "").strip():
            return WebPage(url=row["url"], title="", text=text)
    return not_found(TAVILY, "Tavily could not fetch any text from it.")


def _read_results(reply: Reply) -> WebResults:
    # The reply's `answer` is left unread: a model writes it.
    pages = (
        WebPage(
            url=row["url"],
            title=row.get("title") or "",
            text=row["content"] or "",
            published_on=_published_on(row.get("published_date") or ""),
        )
        for row in as_rows(reply.json()["results"])
    )
    return WebResults(pages=tuple(pages))


def _published_on(text: str) -> date | None:
    """The format is undocumented: ISO 8601 and the e-mail form are both read."""
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    with suppress(ValueError):
        return parsedate_to_datetime(text).date()
    return None
