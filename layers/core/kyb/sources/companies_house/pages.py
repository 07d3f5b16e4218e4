"""Reads a list to its end, page by page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from kyb.domain.lookup import Missing, Provenance
from kyb.sources.fields import Row, as_rows
from kyb.sources.source import Asker, Question, Reply, Source

T = TypeVar("T")

PAGE_SIZE = 100
MAX_PAGES = 20


class Rows(NamedTuple, Generic[T]):
    values: tuple[T, ...]
    complete: bool
    provenance: Provenance
    failure: Missing | None = None
    """Why a later page was not read."""


class _Page(NamedTuple, Generic[T]):
    values: list[T]
    size: int
    unreadable: int
    start: int
    total: int
    provenance: Provenance


def read_pages(
    asker: Asker,
    source: Source,
    question: Question,
    url: str,
    read: Callable[[Row, Reply], T | None],
    max_rows: int = MAX_PAGES * PAGE_SIZE,
) -> Rows[T] | Missing:
    """A page that fails, repeats or comes empty leaves the list incomplete, as does an unreadable row."""

    def ask(start: int) -> _Page[T] | Missing:
        params = {**question.params, "items_per_page": PAGE_SIZE, "start_index": start}
        return asker.ask(source, replace(question, params=params), partial(_read_page, url, read, start))

    first = ask(0)
    if isinstance(first, Missing):
        return first
    pages, seen, failure = [first], first.size, None
    while seen < min(first.total, max_rows) and len(pages) < MAX_PAGES:
        page = ask(seen)
        if isinstance(page, Missing):
            failure = page
            break
        if not page.size or page.start != seen or (page.values and page.values == pages[-1].values):
            break
        pages.append(page)
        seen += page.size
    complete = seen >= first.total and not any(page.unreadable for page in pages)
    values = tuple(value for page in pages for value in page.values)
    return Rows(values, complete, first.provenance, failure)


def _read_page(url: str, read: Callable[[Row, Reply], T | None], start: int, reply: Reply) -> _Page[T]:
    body = reply.json()
    counted = sum(int(body.get(field) or 0) for field in ("active_count", "ceased_count", "resigned_count"))
    total = max(int(body["total_results"]), counted)
    rows = as_rows(body["items"] if total else body.get("items", []))
    values, unreadable = [], 0
    for row in rows:
        try:
            value = read(row, reply)
        except (AttributeError, KeyError, TypeError, ValueError):
            unreadable += 1
        else:
            values += [] if value is None else [value]
    if rows and unreadable == len(rows):
        raise ValueError("no row could be read")
    first_row = int(body.get("start_index", start))
    return _Page(values, len(rows), unreadable, first_row, total, reply.provenance(url))
