"""Boards, books and queues of any size, for the tests and benchmarks of what must not grow with them."""

import json
import random
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from unittest.mock import patch

from kyb_local.demo import Person, World
from tests.benchmarks import book
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.wikidata import Wikidata
from tests.support.world import inhabit

WRITES = ("PutItem", "UpdateItem", "TransactWriteItems")


@contextmanager
def with_directors(stack, size):
    rng = random.Random(0)
    board = [ADA, *(Person(book.invented_name(rng, "person"), "1980-01") for _ in range(size - 1))]
    limits = {"KYB_RATE_LIMITS": "companies_house=1000000/300,wikidata=1000000/60"}
    world = World([replace(ACME, officers=board)])
    with Wikidata().served() as environ, inhabit(stack, world, **environ | limits):
        yield


def bytes_written_by_an_approval(stack):
    """Of a customer with three runs, the same in any book. It is decided after one hour."""
    with inhabit(stack, World([replace(ACME, status="liquidation")])):
        runs = [stack.run(REQUEST | {"reference": "measured"}) for _ in range(3)]
    written, usual = [], stack.around

    def weigh(call, proceed):
        if call.operation in WRITES:
            written.append(len(json.dumps(call.params)))
        return proceed()

    stack.around = weigh
    later = stack.client.customer("measured").open_case.opened_at + timedelta(hours=1)
    with patch("kyb.customers.acts.now", lambda: later):
        stack.client.decide(runs[-1].run_id, "approve", "It trades on.")
    stack.around = usual
    assert stack.client.customer("measured").status == "active"
    return sum(written)


def clear_cases(stack, folder, count):
    """Their ids. Each waits for a person to accept its customer."""
    policy = folder / "policy.toml"
    policy.write_text('[decisions]\nacceptance = "person"')
    stack.configure({"KYB_POLICY": str(policy)})
    book.load_book(stack, count, review_rate=0, searchable=False, policy_file=policy)
    return [case.case_id for case in stack.client.cases()]
