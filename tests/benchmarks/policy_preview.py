"""What a preview of a policy costs: `python -m tests.benchmarks.policy_preview [CUSTOMERS]`.

A small invented book is loaded, and its rows are copied under new ids, each with a business of its own.
"""

import json
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from kyb.domain.value import digest
from tests.benchmarks.book import invented_name, load_book
from tests.support.stack import Stack

ORIGINALS = 200
TRADES = {"1071": "bread", "4711": "groceries", "6201": "software", "4120": "houses", "4635": "cigars"}
POLICIES = {
    "a few": "[rating.industries.tobacco]\npoints = 6",
    "everyone": '[reviews]\nlow = 24\n[reasons.name_variant]\noutcome = "review"',
}


def copy_of(item, number, rng):
    row = json.loads(item)
    watch = json.loads(row["body"]["S"])
    watch["customer_id"] = row["pk"]["S"] = row["place"]["S"] = f"c-{digest(number)[:32]}"
    [(nace, goods)] = rng.choices(list(TRADES.items()), weights=[5, 5, 5, 4, 1])
    description = f"We sell {goods} to shops and households in and around {invented_name(rng, 'person')}."
    profile = watch["grounds"]["profile"]
    profile |= {"business": {"description": description, "nace": nace}, "codes": [["uk_sic", f"{nace}0"]]}
    note = {"code": "name_variant", "about": "subject", "message": "The name differs in its punctuation."}
    profile["reasons"] = [*profile.get("reasons", ()), note]
    ruling = {"code": "name_variant", "outcome": "clear", "risk": "low"}
    watch["grounds"].setdefault("rulings", {})["n-" + digest("name_variant", "subject")[:12]] = ruling
    row["body"]["S"] = json.dumps(watch)
    return [json.dumps(row)]


def fill(stack, customers):
    load_book(stack, ORIGINALS, searchable=False)
    watched = "SELECT item FROM CustomersTable WHERE json_extract(item, '$.listing.S') = 'real#watched'"
    rng = random.Random(0)
    with stack._database.writing() as db:
        items = [item for (item,) in db.execute(watched)]
        copies = (copy_of(rng.choice(items), number, rng) for number in range(customers - len(items)))
        db.executemany("INSERT INTO CustomersTable VALUES (?)", copies)


def measure(stack, text):
    customers = changes = longest_s = largest = 0
    started, cursor = time.process_time(), None
    while cursor or not customers:
        asked = time.monotonic()
        page = stack.client.post("/v1/policy/previews", text=text, cursor=cursor)
        longest_s, largest = max(longest_s, time.monotonic() - asked), max(largest, len(json.dumps(page)))
        customers, changes = customers + page["customers"], changes + len(page["changes"])
        cursor = page["next_cursor"]
    print(f"  {changes:,} of {customers:,} change, in {time.process_time() - started:.1f} s of CPU.")
    print(f"  The longest request took {longest_s:.1f} s, and the largest reply {largest / 1000:.0f} kB.")


def main(customers):
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        fill(stack, customers)
        for whom, text in POLICIES.items():
            print(f"A policy that changes {whom}:")
            measure(stack, text)
    print(f"The process peaked at {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
