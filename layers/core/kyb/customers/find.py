"""Reads customers and cases: one by its id, or a list."""

import re
from collections.abc import Iterator

from kyb.customers.world import own_world
from kyb.domain.actor import Actor
from kyb.domain.book.filters import CaseFilter, CustomerFilter
from kyb.domain.customer.identity import customer_of_case
from kyb.domain.customer.state import Case, Customer, CustomerSummary
from kyb.domain.errors import NoSuchRecord
from kyb.domain.run.request import World
from kyb.storage import customer_index, name_index, timeline
from kyb.storage.belonging import holder_of


def stored_customer(id_or_reference: str) -> Customer:
    for customer_id in _possible_ids(id_or_reference):
        customer = timeline.load(customer_id)
        if customer.last_entry:
            return customer
    raise NoSuchRecord(f"There is no customer {id_or_reference[:128]}; `kyb customers list` lists them.")


def stored_case(case_id: str) -> Case:
    if re.fullmatch(r"k-[0-9a-f]{32}-\d+", case_id):
        customer = timeline.publish(customer_of_case(case_id))
        is_newest = customer.case is not None and customer.case.case_id == case_id
        case = customer.case if is_newest else customer_index.stored_case(customer.customer_id, case_id)
        if case and customer.status != "erased":
            return case
    raise NoSuchRecord(f"There is no case {case_id[:80]}; `kyb cases` lists them.")


def find_cases(actor: Actor, wanted: CaseFilter, after: str, page: int) -> Iterator[tuple[str, Case]]:
    """In the queue's order, each with its place."""
    rows = customer_index.cases(wanted.worlds, wanted.shelves, after, page)
    return ((place, case) for place, case in rows if wanted.admits(case, actor))


def find_customers(wanted: CustomerFilter, after: str) -> Iterator[tuple[str, CustomerSummary]]:
    if not (wanted.person or wanted.search):
        yield from customer_index.customers(wanted.worlds, wanted.status, after)
        return
    shown = set()
    for place, customer_id in _searched(wanted, after):
        summary = None if customer_id in shown else customer_index.summary_of(customer_id)
        shown.add(customer_id)
        if summary and wanted.admits(summary):
            yield place, summary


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
