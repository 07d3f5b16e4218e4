"""Finding a customer's links, in a book of 500 and of 50,000: `python -m tests.benchmarks.links`.

Only the rows that links are read from are loaded: each customer's summary and its ties. Every customer shares
its owner with two others, and one in ten shares its address with a tenth of the book.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from pydantic_core import to_json

from kyb.domain.customer.identity import id_of_reference
from kyb.domain.customer.summary import CustomerSummary
from kyb.domain.customer.ties import Tie, party_ties
from kyb.domain.run.party import Party
from kyb.storage.folder import attributes
from kyb.storage.linked import links_of
from tests.benchmarks.book import invented_name
from tests.benchmarks.screening_speed import verdict
from tests.support.stack import Stack

AGENT = Tie(key="agent", kind="address", label="1 Formation Row, Thornby")


def summary(number):
    return CustomerSummary(customer_id=id_of_reference(f"book-{number}"), name=f"Firm {number}")


def rows(number):
    customer_id = summary(number).customer_id
    ties = [AGENT] if number % 10 == 0 else []
    for seed, weight in ((f"owner {number // 3}", "owner"), (f"director {number}", "controller")):
        name = invented_name(random.Random(seed), "person")
        ties += party_ties(Party(id=seed, name=name, kind="person", birth_date="1970-05"), weight)
    yield {"pk": customer_id, "sk": "head", "body": summary(number).model_dump_json()}
    yield {"pk": customer_id, "sk": "ties", "body": to_json(ties).decode()}
    yield from ({"pk": f"tie#real#{tie.key}", "sk": customer_id} for tie in ties)


def cpu_ms(number):
    timings = []
    for _ in range(9):
        started = time.process_time()
        links = links_of(summary(number))
        timings.append((time.process_time() - started) * 1000)
    assert len(links) >= 2
    return statistics.median(timings)


def main(folder):
    figures, loaded = [], 0
    with Stack(folder) as stack:
        for size in (500, 50_000):
            items = ([json.dumps(attributes(row))] for at in range(loaded, size) for row in rows(at))
            with stack._database.writing() as db:
                db.executemany("INSERT INTO CustomersTable VALUES (?)", items)
            loaded = size
            figures.append((cpu_ms(1), cpu_ms(10)))
            print(
                f"{size:6} customers: {figures[-1][0]:.0f} CPU ms, {figures[-1][1]:.0f} at an agent's address"
            )
    return verdict({"the same time, within a fifth": all(b < 1.2 * a for a, b in zip(*figures, strict=True))})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
