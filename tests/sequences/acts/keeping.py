"""Ratings, notes, assignments, legal holds, moved references, closure and erasure."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.sequences.acts.base import Sequence, given_any, pick, places, rarely, staff
from tests.sequences.acts.deciding import waiting_customers
from tests.sequences.reading import is_current, open_case
from tests.sequences.witness import require


def ended(machine):
    return [customer for customer in machine.customers() if not is_current(customer)]


def closed(machine):
    return [customer for customer in machine.customers() if customer["closed_at"]]


def reused_references(machine):
    """Each customer whose reference was sent with another company, and that company's customer."""
    holders = {customer["reference"]: customer for customer in machine.customers() if customer["reference"]}
    pairs = [(holders.get(run["request"]["reference"]), machine.customer_of(run)) for run in machine.runs()]
    return [(holder, other) for holder, other in pairs if holder and not other["reference"]]


class Keeping(Sequence):
    @given_any(Sequence.customers)
    @rule(place=places, by=staff, level=st.sampled_from(["high", "low"]))
    def rate(self, place, by, level):
        customer = pick(self.customers(), place)
        self.act(
            customer,
            lambda: self.office.on_customer(customer, "rating", by, level=level),
            lambda it: it["rating"]["level"] == level,
        )

    @given_any(Sequence.customers)
    @rule(place=places, entries_missed=st.integers(0, 1))
    def note(self, place, entries_missed):
        customer = pick(self.customers(), place)
        text, seen = f"Note {customer['last_entry']}.", customer["last_entry"] - entries_missed
        reply = self.act(
            customer,
            lambda: self.office.post(
                f"customers/{customer['customer_id']}/notes", text=text, last_entry=seen
            ),
            lambda it: it["timeline"][-1]["text"] == text,
        )
        require(
            reply.is_refused == bool(entries_missed), "An act was recorded over an entry that was missed."
        )

    @given_any(waiting_customers)
    @rule(place=places, by=staff)
    def take_a_case(self, place, by):
        customer = pick(waiting_customers(self), place)
        self.act(
            customer,
            lambda: self.office.post(f"cases/{customer['open_case_id']}/assignment", by, assignee="me"),
            lambda it: open_case(it)["assignee"],
        )

    @given_any(Sequence.customers)
    @rule(place=places)
    def place_or_release_a_legal_hold(self, place):
        customer = pick(self.customers(), place)
        self.act(
            customer,
            lambda: self.office.on_customer(customer, "hold", release=customer["on_hold"]),
            lambda it: it["on_hold"] != customer["on_hold"],
        )

    @given_any(Sequence.customers)
    @rule(place=places, by=staff, dies=rarely)
    def close(self, place, by, dies):
        customer = pick(self.customers(), place)
        self.act(
            customer,
            lambda: self.office.on_customer(customer, "closure", by),
            lambda it: not is_current(it),
            dies,
        )

    @given_any(closed)
    @rule(place=places, by=staff, dies=rarely)
    def reopen(self, place, by, dies):
        customer = pick(closed(self), place)
        self.act(
            customer,
            lambda: self.office.on_customer(customer, "runs", by),
            lambda it: it["closed_at"] is None,
            dies,
        )
        self.finish_runs()

    @given_any(reused_references)
    @rule(place=places, dies=rarely)
    def move_a_reference(self, place, dies):
        holder, taker = pick(reused_references(self), place)
        self.act(
            holder,
            lambda: self.office.on_customer(holder, "reference", to=taker["customer_id"]),
            lambda it: it["reference"] is None,
            dies,
        )

    @given_any(ended)
    @rule(place=places, by=staff)
    def erase(self, place, by):
        customer = pick(ended(self), place)
        self.act(
            customer,
            lambda: self.office.on_customer(customer, "erasure", by),
            lambda it: it["status"] == "erased" and not customer["on_hold"],
        )
