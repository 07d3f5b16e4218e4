"""Reads customers and cases: one by its id, or a list."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from kyb.customers.world import own_world
from kyb.domain.actor import Actor
from kyb.domain.book.filters import CaseFilter, CustomerFilter
from kyb.domain.customer.identity import customer_of_case
from kyb.domain.customer.state import Customer
from kyb.domain.customer.summary import Case, CustomerSummary
from kyb.domain.errors import NoSuchRecord
from kyb.domain.run.reasons import Code
from kyb.domain.run.request import World
from kyb.storage import customer_index, name_index, timeline
from kyb.storage.belonging import holder_of
from kyb.storage.documents import BOUND_RUN
from kyb.storage.folder import Folder
from kyb.storage.policies import current_policy

Row = TypeVar("Row")
# One request passes over no more than these. Its cursor then leads on from there.
MOST_LISTED_PASSED = 2500
MOST_CUSTOMERS_PASSED = 500
# A text that fits more customers is so common that the list itself is the quicker way to its cases.
MOST_SOUGHT = 300
_CASE_ID = re.compile(r"k-[0-9a-f]{32}-\d+")


def stored_customer(id_or_reference: str) -> Customer:
    for customer_id in _possible_ids(id_or_reference):
        customer = timeline.load(customer_id)
        if customer.last_entry:
            return customer
    raise NoSuchRecord(f"There is no customer {id_or_reference[:128]}; `kyb customers list` lists them.")


def stored_case(case_id: str) -> Case:
    if _CASE_ID.fullmatch(case_id):
        customer = timeline.publish(customer_of_case(case_id))
        is_newest = customer.case is not None and customer.case.case_id == case_id
        case = customer.case if is_newest else customer_index.stored_case(customer.customer_id, case_id)
        if case and customer.status != "erased":
            return case
    raise NoSuchRecord(f"There is no case {case_id[:80]}; `kyb cases` lists them.")


def find_cases(actor: Actor, wanted: CaseFilter, after: str, page: int) -> Iterator[tuple[str, Case | None]]:
    """In the queue's order, each with its place."""
    sought = _customers_of_cases(wanted.search) if wanted.search else None
    rows: Iterable[tuple[str, Case]]
    if sought is None:
        rows = customer_index.cases(wanted.worlds, wanted.shelves, after, page)
    else:
        rows = customer_index.cases_of(sought, wanted.shelves, after)
    return _admitted(rows, lambda case: wanted.admits(case, actor), MOST_LISTED_PASSED)


def find_customers(wanted: CustomerFilter, after: str) -> Iterator[tuple[str, CustomerSummary | None]]:
    """Each with its place, and with the dates that the policy gives it."""
    if wanted.person or wanted.search:
        rows, most_passed = _summaries(_searched(wanted, after)), MOST_CUSTOMERS_PASSED
    else:
        rows, most_passed = customer_index.customers(wanted.worlds, wanted.status, after), MOST_LISTED_PASSED
    policy = current_policy()
    dated = ((place, customer.under(policy)) for place, customer in rows)
    return _admitted(dated, wanted.admits, most_passed)


def _admitted(
    rows: Iterable[tuple[str, Row]], admits: Callable[[Row], bool], most_passed: int
) -> Iterator[tuple[str, Row | None]]:
    """Ends with a place and no row where it gives up."""
    passed = 0
    for place, row in rows:
        if admits(row):
            yield place, row
            continue
        passed += 1
        if passed == most_passed:
            yield place, None
            return


def _customers_of_cases(search: str) -> set[str] | None:
    """Those whose cases the text may find, or None if they are too many."""
    if search in Code.__members__:
        return None
    if _CASE_ID.fullmatch(search):
        return {customer_of_case(search)}
    run = Folder(search).get(BOUND_RUN) if re.fullmatch(r"r-[0-9a-f]+", search) else None
    if run and run.customer_id:
        return {run.customer_id}
    named = [customer_id for _, customer_id in islice(name_index.with_name(search), MOST_SOUGHT + 1)]
    return {*named, *_possible_ids(search)} if len(named) <= MOST_SOUGHT else None


def _summaries(places: Iterable[tuple[str, str]]) -> Iterator[tuple[str, CustomerSummary]]:
    shown = set()
    for place, customer_id in places:
        if customer_id not in shown and (summary := customer_index.summary_of(customer_id)):
            yield place, summary
        shown.add(customer_id)


def _searched(wanted: CustomerFilter, after: str) -> Iterator[tuple[str, str]]:
    if wanted.person:
        yield from ((each, each) for each in name_index.with_person(wanted.person) if each > after)
    elif wanted.search:
        if not after:
            # An id or a reference comes first, and `!` sorts before every word.
            yield from (("!", customer_id) for customer_id in _possible_ids(wanted.search))
        yield from name_index.with_name(wanted.search, after)


def _possible_ids(text: str) -> Iterator[str]:
    """A reference may look like an id. Outside the demo, a real customer goes before an invented one."""
    tidy = " ".join(text.split())
    if re.fullmatch(r"c-[0-9a-f]{32}", tidy):
        yield tidy
    worlds: tuple[World, ...] = ("demo", "real") if own_world() == "demo" else ("real", "demo")
    yield from (holder_of(tidy, world) for world in worlds)
