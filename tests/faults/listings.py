"""Passes under seeded faults, each started twice. Every planted listing must open exactly one case."""

import random
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from unittest.mock import patch

from kyb.monitoring import sweep
from kyb.storage.customer_index import watch_of
from kyb_local.buckets import LISTS_BUCKET
from kyb_local.bus import new_event
from kyb_local.calls import aws_error
from kyb_local.demo import Person
from tests.benchmarks.book import load_book
from tests.faults.lag import Lag
from tests.support.watching import watching

STEPS = ("plan", "sweep", "gather", "dispatch", "settle", "finish", "screen", "conclude")
THROTTLE_RATE = 0.02
WRITTEN = {"bucket": {"name": LISTS_BUCKET}, "object": {"key": "v1/ofac_sdn/current.json"}}


@dataclass
class Faults:
    """One step fails before its work or after it, twice or on every try, and any call to AWS may fail."""

    rng: random.Random
    step: str
    when: str
    times: int
    injected: Counter = field(default_factory=Counter)

    def __call__(self, call, proceed):
        if call.service != "lambda":
            when = self.rng.choice(("before", "after")) if self.rng.random() < THROTTLE_RATE else None
            return self._broken(f"{call.service} call", when, proceed)
        if call.params.get("step", call.operation) != self.step or not self.times:
            return proceed()
        self.times -= 1
        return self._broken("step", self.when, proceed)

    def _broken(self, what, when, proceed):
        reply = None if when == "before" else proceed()
        if when is None:
            return reply
        self.injected[f"{what}, {when} its work"] += 1
        raise aws_error("ThrottlingException")


class Listings:
    def __init__(self, book):
        self.book, self.stack, self.listed = book, book.stack, []

    def plant(self, seed):
        """Lists the owner of customer `seed`. Returns the faults, and whether a later pass mended them."""
        stack, rng = self.stack, random.Random(seed)
        customer_id = stack.client.customer(f"book-{seed}").customer_id
        owner = next(party for party in watch_of(customer_id).parties if party.kind == "person")
        self.listed.append(Person(owner.name, owner.birth_date))
        self.book.publish(*self.listed)
        before = {case.customer_id: case.case_id for case in stack.client.cases() if _has_hit(case)}

        step, when, times = STEPS[seed % len(STEPS)], rng.choice(("before", "after")), rng.choice((2, 1000))
        faults = Faults(rng, step, when, times)
        lag = Lag(rng.choice((0, 1, 2)), faults.injected)
        stack.around = lambda call, proceed: lag(call, lambda: faults(call, proceed))
        announce(stack)
        stack.around = lambda _, proceed: proceed()
        stack.invoke("close", {"older_than_s": 0})
        needed_another = not any(map(_has_hit, stack.client.customer(customer_id).cases))
        # As the next refresh of the list does. It must mend what failed, and repeat nothing that did not.
        announce(stack)

        after = {case.customer_id: case.case_id for case in stack.client.cases() if _has_hit(case)}
        [case] = stack.client.customer(customer_id).cases
        assert after == before | {customer_id: case.case_id}
        opened = self.book.events("Case Opened")
        assert {each["case_id"] for each in opened if each["customer_id"] == customer_id} == {case.case_id}
        # A pass that a person starts is asked about at once, before AWS may know of its execution.
        stack.around = lag
        assert self.book.monitor("releases", reason="Nothing is held.").status == "finished"
        stack.around = lambda _, proceed: proceed()
        return faults.injected, needed_another


def announce(stack):
    event = new_event("aws.s3", "Object Created", WRITTEN)
    stack.bus.publish(event)
    stack.bus.publish(event)
    assert stack.workflow.wait(600)


@contextmanager
def listings(stack, customers):
    """The register is down throughout."""
    with watching(stack, []) as book, patch.object(sweep, "INDEX_LAG", timedelta(0)):
        book.providers.override("companies_house", 401, "No.")
        load_book(stack, customers, searchable=False, review_rate=0)
        announce(stack)
        yield Listings(book)


def _has_hit(case):
    return "sanctions_potential" in case.reasons
