"""A pass over a large book: `KYB_REFERENCE_DATA=... python -m tests.benchmarks.monitoring [CUSTOMERS]`.

The book has five parties a customer. Their names are real ones recombined, with a few listed names planted.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import timedelta
from pathlib import Path

from kyb.domain.book.passes import Order, Pass, Plan
from kyb.domain.value import now
from kyb.monitoring.editions import Editions
from kyb.screening.entry import Edition
from kyb.screening.index import matcher_version
from kyb.screening.library import install
from kyb.storage import customer_index, passes
from kyb.storage.lists import FolderStore
from tests.benchmarks.book import load_book
from tests.screening.reference import FILES, edition, table
from tests.support.stack import Stack

OFAC = "ofac_sdn"
PLANTED_RATE = 1 / 10_000
SAMPLE = 1000
# What an invocation is taken to last beyond its sweeping, and beyond that for each call to AWS.
INVOCATION_S, CALL_S = 1, 0.02
# Dollars on demand in us-east-1.
PRICES = {"transition": 25e-6, "invocation": 0.2e-6, "gb_s": 16.6667e-6, "read": 0.125e-6, "write": 0.625e-6}
PRICES |= {"s3": 5e-6, "event": 1e-6}


def main(customers=100_000):
    reference = Path(os.environ["KYB_REFERENCE_DATA"])
    first = edition(reference, OFAC)
    last = edition(reference, OFAC, "ofac_sdn/sdn_2024-05-03.csv.gz", *FILES[OFAC][1:])
    known = {entry.id for entry in first.entries}
    added = [entry for entry in last.entries if entry.id not in known]
    hundred = random.Random(0).sample(added, 100)
    left_out = {entry.id for entry in hundred}
    nearly = Edition([entry for entry in last.entries if entry.id not in left_out])
    with tempfile.TemporaryDirectory() as home, Stack(Path(home), {"KYB_SOURCES": OFAC}) as stack:
        store = FolderStore(stack.lists_dir)
        real, small, current = (install(store, OFAC, each, force=True) for each in (first, nearly, last))
        planted = set()
        load_book(stack, customers, name=namer(reference, hundred, added, planted), searchable=False)
        passes.log(cursor([small]))
        sweep_s, flagged = price_a_pass(stack)
        book, likely = [], []
        for watch in customer_index.watched("real"):
            if len(book) < SAMPLE:
                book.append(watch)
            elif watch.customer_id in flagged or any(party.name in planted for party in watch.parties):
                likely.append(watch)
        earlier = {"100 entries": small, f"{len(added):,} entries, OFAC's own": real}
        full_s = compare_hits(store, current, earlier, book, likely) * customers / len(book)
        print(f"Everyone in full would take {full_s:.0f} s of CPU: {full_s / sweep_s:.1f} times the sweep")
        largest_invocation(stack, reference, real, current)


def namer(reference, hundred, added, planted):
    people = [row["name"].split() for row in table(reference, "screening/real_people.csv")]
    lines = (reference / "data/names/companies.txt").read_text(encoding="utf-8").splitlines()
    companies = [line.split() for line in lines if " " in line.strip()]

    def name(rng, kind):
        if rng.random() < PLANTED_RATE:
            entries = rng.choice((hundred, added))
            planted.add(listed := rng.choice([entry.names[0] for entry in entries if entry.kind == kind]))
            return listed
        one, other = rng.sample(people if kind == "person" else companies, 2)
        return " ".join([one[0], *other[1:]])[:200]

    return name


def compare_hits(store, current, earlier, sample, likely):
    """Each hit of a full screening must come from the change, or have been there before it.

    Returns the time in which the sample was screened in full, with the list already open.
    """

    def hits(editions, watches, screened=None):
        found = ((it.customer_id, hit) for it in watches for hit in editions.hits(it.parties, [screened]))
        return {(customer_id, hit.model_dump_json()) for customer_id, hit in found}

    whole = Editions(store, OFAC, current.version, None)
    full = hits(whole, likely)
    started = time.process_time()
    full |= hits(whole, sample)
    full_s = time.process_time() - started
    with_hits = {customer_id for customer_id, _ in full}
    watches = [*sample, *likely]
    print(f"In full: {len(sample):,} customers at random, and {len(likely)} with a planted name or a hit")
    for label, old in earlier.items():
        before = hits(
            Editions(store, OFAC, old.version, None), [it for it in watches if it.customer_id in with_hits]
        )
        found = hits(Editions(store, OFAC, current.version, old.version), watches, old.version)
        assert full - before <= found <= full, label
        print(f"  A change of {label}: the same {len(full - before):,} new hits", flush=True)
    return full_s


def price_a_pass(stack):
    """A real pass through the state machine. Returns the CPU time of its sweep, and whom it found."""
    used, began = Counter(), {}

    def count(call, proceed):
        if (call.service, call.operation) == ("lambda", "monitor"):
            began.setdefault(call.params["step"], time.process_time())
            used.update(invocation=1, seconds=INVOCATION_S)
        reply = proceed()
        if call.caller == "monitor":
            used.update(units(call, reply) | {"seconds": CALL_S})
        return reply

    stack.around = count
    machine = os.environ["KYB_MONITOR_ARN"]
    stack.workflow.start_execution(
        {"stateMachineArn": machine, "name": "priced", "input": '{"kind": "list_change"}'}
    )
    stack.workflow.wait()
    stack.around = lambda _, proceed: proceed()
    file, sweep_s = passes.file_of("priced"), began["gather"] - began["sweep"]
    done = file.require(passes.ENDED)
    used["transition"] = sum(
        "stateEnteredEventDetails" in event for event in stack.workflow.history("priced")
    )
    used["gb_s"] = (used.pop("seconds") + sweep_s) * stack.functions.named("monitor").memory_mb / 1024
    dollars = sum(PRICES[unit] * amount for unit, amount in used.items())
    print(
        f"One pass: {done.customers:,} customers, {done.parties:,} parties, {sweep_s:.1f} s of CPU to sweep"
    )
    print(
        f"  ${dollars:.3f} without its {done.runs} runs:",
        {unit: round(n) for unit, n in used.items()},
        flush=True,
    )
    return sweep_s, {errand.customer_id for errand in file.all(passes.ERRAND)}


def units(call, reply):
    """Sizes are taken from the JSON, and every read as consistent, so this errs high."""
    if call.service == "dynamodb" and call.operation in ("Query", "GetItem"):
        return {"read": math.ceil(len(json.dumps(reply, default=str)) / 4096)}
    if call.service == "dynamodb":
        # Once for the table, and once for each index that may hold the row.
        return {"write": 3 * math.ceil(len(json.dumps(call.params)) / 1024)}
    return {"s3": {"s3": 1}, "events": {"event": 1}}.get(call.service, {})


def largest_invocation(stack, reference, real, current):
    """In a process of its own, with all five lists changed, and with customers who need a full screening."""
    store, earlier, later = FolderStore(stack.lists_dir), [real], [current]
    for name in FILES.keys() - {OFAC}:
        whole = edition(reference, name)
        earlier.append(install(store, name, Edition(whole.entries[1:])))
        later.append(install(store, name, whole))
    # As if the last pass had begun a month ago, so that later customers were never in one.
    stale = cursor(earlier).model_copy(update={"started_at": now() - timedelta(days=30)})
    write_plan("largest", later, stale)
    command = [sys.executable, "-m", __spec__.name, "sweep", str(stack.home)]
    subprocess.run(command, check=True)


def one_sweep(home):
    with Stack(Path(home), {"KYB_SOURCES": ",".join(FILES)}) as stack:
        started = time.monotonic()
        stack.invoke("monitor", {"step": "sweep", "state": {"pass_id": "largest", "after": "", "last": "~"}})
        status = Path("/proc/self/status").read_text()
        peak_mb = int(status.partition("VmHWM:")[2].split()[0]) / 1024
        print(f"Largest invocation: {time.monotonic() - started:.0f} s and {peak_mb:.0f} MB, moto included")


def cursor(lists):
    at = now()
    return Pass(
        pass_id="earlier",
        kind="daily",
        started_at=at,
        lists=lists,
        matcher=matcher_version(),
        matcher_since=at,
    )


def write_plan(pass_id, lists, earlier):
    file, this = (
        passes.file_of(pass_id),
        Pass(pass_id=pass_id, kind="list_change", started_at=now(), lists=lists),
    )
    file.put(passes.ORDER, Order(kind=this.kind, started_at=this.started_at))
    file.put(passes.PLAN, Plan(this=this, earlier=earlier, shards=1))


if __name__ == "__main__":
    if sys.argv[1:2] == ["sweep"]:
        one_sweep(sys.argv[2])
    else:
        main(*map(int, sys.argv[1:]))
