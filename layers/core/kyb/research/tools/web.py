"""Web search. The researcher sees a page's most telling sentences; quotes are checked against all of it."""

from itertools import groupby

from pydantic import Field

from kyb.domain.lookup import Missing
from kyb.research.pages import most_telling
from kyb.research.subject import Subject
from kyb.research.tool import Arguments, Found, Tool, Workbench
from kyb.research.transcript import Citable
from kyb.sources.tavily import MAX_PAGES, MAX_QUERY_CHARACTERS, TAVILY, WebPage, search_web

BEST_PAGES = 8
"""Further down, a page is kept only if it may be about the company or an owner."""
MAX_PAGE_CHARS = 20_000
MAX_TITLE_CHARS = 200
EXCERPT_CHARS = 600
GLIMPSE_CHARS = 160
"""Of a page that names neither the company nor its people, and so can yield no evidence."""


class Search(Arguments):
    query: str = Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)


def _search(bench: Workbench, arguments: Search) -> Found | Missing:
    found = search_web(bench.asker, arguments.query)
    if isinstance(found, Missing):
        return found
    subject = Subject(bench.request, bench.facts)
    further = [page for page in found.pages[BEST_PAGES:] if _may_concern(page, subject)]
    entries = [_entry(page, subject) for page in (*found.pages[:BEST_PAGES], *further)]
    cut_short = len(found.pages) >= MAX_PAGES and found.pages[-1] in further
    return Found(entries, "" if entries else "No pages found.", cut_short)


def _may_concern(page: WebPage, subject: Subject) -> bool:
    text = f"{page.title}\n{page.text}"
    if len(page.text) > MAX_PAGE_CHARS:
        return subject.is_named_in(text)
    return any(sentence.about in ("company", "maybe_namesake") for sentence in subject.sentences(text))


def _entry(page: WebPage, subject: Subject) -> Citable:
    title, text = page.title[:MAX_TITLE_CHARS].strip(), page.text[:MAX_PAGE_CHARS]
    dated = f"\nPublished {page.published_on}." if page.published_on else ""
    excerpt = _excerpt(title, text, subject)
    return Citable(
        source=TAVILY.name,
        url=page.url,
        title=title,
        text=text + dated,
        excerpt=excerpt + dated,
        published_on=page.published_on,
        cut=len(page.text) > MAX_PAGE_CHARS and subject.is_named_in(f"{title}\n{page.text}"),
    )


def _excerpt(title: str, text: str, subject: Subject) -> str:
    sentences = subject.sentences(f"{title}\n{text}")
    room = GLIMPSE_CHARS if all(it.about == "nobody" for it in sentences) else EXCERPT_CHARS
    if len(text) <= room:
        return text
    body = [sentence for sentence in sentences if sentence.end > len(title)]
    kept = most_telling(body, room)
    parts = [kept.get(position, "…") for position in range(len(body))]
    return " ".join(part for part, _ in groupby(parts))


WEB_SEARCH = Tool("web_search", "Search the web and the news.", Search, _search, source=TAVILY.name)
