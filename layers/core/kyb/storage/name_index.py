"""Finds customers by a word of a name. Each word of each name that a customer ever had is one row.

The row's pk is `company#`, `person#` or `handle#` with the word's first two letters, and its sk starts with
the word. A handle is a number or a reference.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

from kyb.domain.book.name_search import (
    as_typed,
    handle,
    handles,
    is_that_person,
    mentions,
    people_in,
    search_words,
    searched_names,
)
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.identity.legal_forms import words
from kyb.domain.value import digest
from kyb.storage import customer_table as table

Kind = Literal["company", "person", "handle"]
MAX_WORD_LENGTH = 40


def add(customer_id: str, run: RunEnded, earlier: Entry | None) -> None:
    """The names that the run before it had are there already."""
    written = rows_of(customer_id, earlier) if isinstance(earlier, RunEnded) else {}
    for (pk, sk), name in rows_of(customer_id, run).items():
        if (pk, sk) not in written:
            table.put(pk, sk, run.number, name=name)


def rows_of(customer_id: str, run: RunEnded) -> dict[tuple[str, str], str]:
    """The name in each of the run's rows, by the row's keys."""
    companies, people = as_typed(searched_names(run.request, run.company)), as_typed(people_in(run))
    own_handles = handles(run.request.reference, run.subject.country, run.subject.number)
    names: list[tuple[Kind, list[str], str]] = [
        *(("company", search_words(name), " ".join(words(name))) for name in sorted(companies)),
        *(("person", words(name), name) for name in sorted(people)),
        *(("handle", [own], own) for own in own_handles),
    ]
    return {
        (_partition(kind, word), f"{word[:MAX_WORD_LENGTH]}#{customer_id}#{_mark(indexed)}"): name
        for kind, indexed, name in names
        for word in indexed
    }


def with_name(text: str, after: str = "") -> Iterator[tuple[str, str]]:
    """Each row's place and customer. A customer comes once for each name, number or reference that fits."""
    by_name = (_fitting("company", search_words(typed), after) for typed in as_typed([text]))
    by_handle = _fitting("handle", handle(text).split(), after)
    for row in heapq.merge(*by_name, by_handle, key=lambda row: row["sk"]):
        # This place lies after all of the customer's rows for the word.
        yield row["sk"].rpartition("#")[0] + "#z", _customer_id(row)


def with_person(name: str) -> list[str]:
    """Every customer in whose runs the person appears."""
    return sorted({customer_id for typed in as_typed([name]) for customer_id in _with_person(typed)})


def _with_person(name: str) -> set[str]:
    # A name that fits shares two words with this one, or its surname, as `Robert Ash` does with `Bob Ash`.
    wanted = {*_rarest_first("person", words(name))[:-1], *words(name.partition(",")[0])[-1:]}
    rows = (row for word in wanted for row in _rows("person", word))
    found = {_customer_id(row) for row in rows if is_that_person(row["name"], name)}
    # A sole trader is named only by the name of the business.
    if len(words(name)) > 1:
        firms = _rows("company", _rarest_first("company", words(name))[0])
        found |= {_customer_id(row) for row in firms if set(words(name)) <= set(words(row["name"]))}
    return found


def _fitting(kind: Kind, wanted: Sequence[str], after: str = "") -> Iterator[table.Row]:
    for rarest in _rarest_first(kind, wanted)[:1]:
        yield from (row for row in _rows(kind, rarest, after) if mentions(row["name"], wanted))


def _rarest_first(kind: Kind, wanted: Sequence[str]) -> list[str]:
    """One page tells a rare word from a common one. Among common words, the longer is likely the rarer."""

    def commonness(word: str) -> tuple[int, int]:
        return len(list(islice(_rows(kind, word), table.PAGE_ROWS))), -len(word)

    return sorted(dict.fromkeys(wanted), key=commonness) if len(wanted) > 1 else list(wanted)


def _rows(kind: Kind, word: str, after: str = "") -> Iterator[table.Row]:
    """The word may be the start of a longer one."""
    start = word[:MAX_WORD_LENGTH]
    return table.under(_partition(kind, word), max(start, f"{after} "), f"{start}~")


def _partition(kind: Kind, word: str) -> str:
    return f"{kind}#{word[:2]}"


def _mark(indexed: Sequence[str]) -> str:
    return digest(sorted(indexed))[:8]


def _customer_id(row: table.Row) -> str:
    return row["sk"].split("#")[1]
