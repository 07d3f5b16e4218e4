"""Reads customers and cases: one by its id, or a list."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time

from kyb.domain.actor import Actor
from kyb.domain.book.filters import CaseFilter, CustomerFilter
from kyb.domain.customer.review import id_of_reference
from kyb.domain.customer.state import Case, Customer, CustomerSummary, customer_of_case
from kyb.domain.errors import NoSuchRecord
from kyb.storage import customer_index, name_index, timeline


def stored_customer(id_or_reference: str) -> Customer:
    for customer_id in _possible_ids(id_or_reference):
        customer = timeline.load(customer_id)
        if customer.last_entry:
            return customer
    raise NoSuchRecord(f"There is no customer {id_or_reference[:128]}; `kyb customers list` lists them.")


def customer_as_of(customer: Customer, day: date) -> Customer:
    """As it was known at the end of that day, in UTC."""
    for entry in customer.timeline:
        if entry.kind == "erasure" and entry.at.date() > day:
            raise NoSuchRecord(f"What was known on {day} was erased on {entry.at.date()}.")
    then = timeline.load(customer.customer_id, until=datetime.combine(day, time.max, UTC))
    if not then.last_entry:
        first = customer.timeline[0].at.date()
        raise NoSuchRecord(f"Nothing was known of this customer on {day}: its first run ended on {first}.")
    return then


def stored_case(case_id: str) -> Case:
    if re.fullmatch(r"k-[0-9a-f]{32}-\d+", case_id):
        for case in timeline.load(customer_of_case(case_id)).cases:
            if case.case_id == case_id:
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


def _possible_ids(text: str) -> list[str]:
    """A reference may look like an id."""
    tidy = " ".join(text.split())
    return [tidy, id_of_reference(tidy)] if re.fullmatch(r"c-[0-9a-f]{32}", tidy) else [id_of_reference(tidy)]
