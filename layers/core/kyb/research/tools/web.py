"""Web search. The researcher sees a page's most telling sentences; quotes are checked against all of it."""

from pydantic import Field

from kyb.domain.answer import Missing
from kyb.research.reading import read
from kyb.research.subject import Subject
from kyb.research.tool import Arguments, Desk, Found, Tool
from kyb.research.transcript import Entry
from kyb.sources.tavily import MAX_QUERY_CHARACTERS, TAVILY, WebPage, search_web

MAX_PAGE_CHARS = 20_000
MAX_TITLE_CHARS = 200
EXCERPT_CHARS = 600
GLIMPSE_CHARS = 160
"""Of a page that names neither the company nor its people, and so can yield no evidence."""


class Search(Arguments):
    query: str = Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)


def _search(desk: Desk, arguments: Search) -> Found | Missing:
    found = search_web(desk.asker, arguments.query)
    if isinstance(found, Missing):
        return found
    subject = Subject(desk.request, desk.facts)
    return Found([_entry(page, subject) for page in found.pages], "" if found.pages else "No pages found.")


def _entry(page: WebPage, subject: Subject) -> Entry:
    title, text = page.title[:MAX_TITLE_CHARS].strip(), page.text[:MAX_PAGE_CHARS]
    dated = f"\nPublished {page.published_on}." if page.published_on else ""
    excerpt = _excerpt(title, text, subject)
    return Entry(source=TAVILY.name, url=page.url, title=title, text=text + dated, excerpt=excerpt + dated)


def _excerpt(title: str, text: str, subject: Subject) -> str:
    page = f"{title}\n{text}"
    sentences = subject.sentences(page)
    room = GLIMPSE_CHARS if all(it.about == "nobody" for it in sentences) else EXCERPT_CHARS
    if len(text) <= room:
        return text
    body = [it for it in sentences if it.end > len(title)]
    kept: dict[int, str] = {}
    for it in sorted(
        body, key=lambda it: (it.about == "nobody", not read(it.words).is_adverse, not it.refers)
    ):
        if it.end - it.start <= room or not kept:
            kept[it.start] = page[it.start : it.end][:room]
            room -= len(kept[it.start])
    return " ".join(
        kept.get(it.start, "…")
        for at, it in enumerate(body)
        if it.start in kept or (at and body[at - 1].start in kept)
    )


WEB_SEARCH = Tool("web_search", "Search the web and the news.", Search, _search, source=TAVILY.name)
