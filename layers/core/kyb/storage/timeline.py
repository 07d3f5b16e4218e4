"""Customers' timelines. Each entry is written once under the next number, so of two writers one wins."""

from collections.abc import Callable
from datetime import datetime
from itertools import takewhile

from pydantic import RootModel

from kyb.domain.customer.case_rules import apply, fold
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import AnyEntry, Decided, Erased, RunEnded
from kyb.domain.errors import Conflict
from kyb.storage import customer_index, erasures, events, ledger, run_list
from kyb.storage.folder import Document, Folder

ENTRY = Document("timeline", RootModel[AnyEntry])
"""In the runs table, under the customer's id, keyed by number."""


def load(customer_id: str, until: datetime | None = None) -> Customer:
    """An unknown id gives a customer whose `last_entry` is 0."""
    entries = (stored.root for stored in Folder(customer_id).all(ENTRY))
    return fold(customer_id, takewhile(lambda entry: until is None or entry.at <= until, entries))


def append(
    customer_id: str, next_entry: Callable[[Customer], AnyEntry | None], *, announce: bool = True
) -> Customer:
    """`next_entry` is asked again whenever another writer got there first. None appends nothing."""
    while True:
        customer = load(customer_id)
        entry = next_entry(customer)
        if entry is not None:
            _refuse_if_erased(customer, entry)
            stored = ENTRY.model(entry.model_copy(update={"number": customer.last_entry + 1}))
            if Folder(customer_id).put(ENTRY, stored, stored.root.number) is not stored:
                continue
            customer = apply(customer, stored.root)
        publish(customer, announce=announce)
        return customer


def _refuse_if_erased(customer: Customer, entry: AnyEntry) -> None:
    """Only a new run may follow a tombstone, and not while the deleting could take its rows too."""
    if customer.status != "erased":
        return
    if not isinstance(entry, RunEnded) or erasures.is_unfinished(customer.customer_id, customer.last_entry):
        raise Conflict("This customer has been erased.")


def publish(customer: Customer, *, announce: bool = True) -> None:
    """Brings the indexes and the events up to the timeline, and so finishes what any writer left undone."""
    done = customer_index.published_up_to(customer.customer_id)
    if done >= customer.last_entry:
        return
    state = before = fold(customer.customer_id, customer.timeline[:done])
    customer_index.write_listings(before, customer)
    for entry in customer.timeline[done:]:
        earlier, state = state, apply(state, entry)
        if not ledger.count(state, entry):
            recount(customer.customer_id)
        if announce:
            _announce(earlier, state, entry)
    # Last, since it marks all the rest as done.
    customer_index.write_head(customer)


def recount(customer_id: str) -> None:
    """Puts on the ledger all the entries that it lacks, as it does those of an earlier release."""
    state = Customer(customer_id=customer_id)
    for stored in Folder(customer_id).all(ENTRY):
        state = apply(state, stored.root)
        ledger.count(state, stored.root)


def _announce(before: Customer, after: Customer, entry: AnyEntry) -> None:
    ids = {"customer_id": after.customer_id, "reference": after.reference}
    if isinstance(entry, Decided):
        run_list.note(entry.run_id, "decision", entry.decision)
        decided = entry.model_dump(mode="json", include={"run_id", "decision", "result_hash", "at"})
        events.emit("Decision Recorded", decided | ids)
    change = {**ids, "entry": entry.number, "status": after.status}
    if before.open_case_id and before.open_case_id != after.open_case_id:
        events.emit("Case Closed", change | {"case_id": before.open_case_id})
    if (case := after.open_case) and case.case_id != before.open_case_id:
        opened = {"case_id": case.case_id, "run_id": case.run_ids[-1], "cause": case.cause, "risk": case.risk}
        events.emit("Case Opened", change | opened)
    if not before.last_entry or isinstance(entry, Erased) or _standing(before) != _standing(after):
        events.emit("Customer Changed", change | {"rating": after.rating.level})


def _standing(customer: Customer) -> tuple[object, ...]:
    return customer.status, customer.rating.level, customer.on_hold
