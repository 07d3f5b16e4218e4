"""Passes over large books: `KYB_REFERENCE_DATA=... python -m tests.benchmarks.monitoring [CUSTOMERS...]`.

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
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from kyb.domain.book.passes import Order, Pass, Plan
from kyb.domain.value import now
from kyb.monitoring import dispatch, editions
from kyb.monitoring.editions import Editions
from kyb.screening.entry import Edition
from kyb.screening.index import matcher_version
from kyb.screening.library import install
from kyb.storage import aws, customer_index, customer_table, party_indexes, passes
from kyb.storage.lists import FolderStore
from tests.benchmarks.book import load_book
from tests.screening.reference import FILES, edition, table
from tests.support.stack import Stack

OFAC = "ofac_sdn"
PLANTED_RATE = 1 / 10_000
RECHECK_DAYS = 30
# What an invocation is taken to last beyond its sweeping, and beyond that for each call to AWS.
INVOCATION_S, CALL_S = 1, 0.02
# Dollars on demand in us-east-1.
PRICES = {"transition": 25e-6, "invocation": 0.2e-6, "gb_s": 16.6667e-6, "read": 0.125e-6, "write": 0.625e-6}
PRICES |= {"s3": 5e-6, "event": 1e-6}


def main(*sizes):
    reference = Path(os.environ["KYB_REFERENCE_DATA"])
    first = edition(reference, OFAC)
    last = edition(reference, OFAC, "ofac_sdn/sdn_2024-05-03.csv.gz", *FILES[OFAC][1:])
    known = {entry.id for entry in first.entries}
    added = [entry for entry in last.entries if entry.id not in known]
    hundred = random.Random(0).sample(added, 100)
    left_out = {entry.id for entry in hundred}
    nearly = Edition([entry for entry in last.entries if entry.id not in left_out])
    for customers in sizes or (20_000, 100_000):
        with tempfile.TemporaryDirectory() as home, Stack(Path(home), {"KYB_SOURCES": OFAC}) as stack:
            load_book(stack, customers, name=namer(reference, hundred, added), searchable=False)
            measure(stack, reference, first, nearly, last)


def measure(stack, reference, first, nearly, last):
    store = FolderStore(stack.lists_dir)
    real, small = (install(store, OFAC, each, force=True) for each in (first, nearly))
    passes.log(cursor([small]).model_copy(update={"changed_lists": (OFAC,)}))
    built, *_ = price_a_pass(stack, "building", "Reading the book and building its index")
    parts = aws.s3().list_objects_v2(Bucket=aws.resource("KYB_BODIES_BUCKET"), Prefix=party_indexes.PREFIX)
    print(f"  {parts['KeyCount']} parts, {sum(it['Size'] for it in parts['Contents']) / 1e6:.0f} MB")
    current = install(store, OFAC, last, force=True)
    with_hits, full_s = screen_everyone(Editions(store, OFAC, current.version, None))

    def look_up(pass_id, label, earlier):
        done, cpu_s, found = price_a_pass(stack, pass_id, label)
        before = Editions(store, OFAC, earlier.version, None)
        new = {it.customer_id for it, hits in with_hits if hits - open_hits(before, it)}
        assert done.indexed
        assert new <= found <= {it.customer_id for it, _ in with_hits}, label
        print(
            f"  {full_s / cpu_s:.1f} times less CPU, and all {len(new)} customers with a new hit", flush=True
        )

    look_up("hundred", "A change of 100 entries", small)
    recheck_for_a_day(built, small)
    look_up("later", "The same after a day's rechecks", small)
    # As if the index had been built on the older edition. The id puts it before the real one.
    passes.log(built.model_copy(update={"pass_id": "as-if", "lists": (real,)}))
    passes.file_of("as-if").put(passes.PLAN, passes.file_of("building").require(passes.PLAN))
    passes.log(cursor([real]).model_copy(update={"indexed": True}))
    look_up("real", "A real change of OFAC's list, after those rechecks", real)
    largest_invocation(stack, reference, real, current)


def namer(reference, hundred, added):
    people = [row["name"].split() for row in table(reference, "screening/real_people.csv")]
    lines = (reference / "data/names/companies.txt").read_text(encoding="utf-8").splitlines()
    companies = [line.split() for line in lines if " " in line.strip()]

    def name(rng, kind):
        if rng.random() < PLANTED_RATE:
            entries = rng.choice((hundred, added))
            return rng.choice([entry.names[0] for entry in entries if entry.kind == kind])
        one, other = rng.sample(people if kind == "person" else companies, 2)
        return " ".join([one[0], *other[1:]])[:200]

    return name


def open_hits(listed, watch):
    return {(hit.id, hit.entry_hash) for hit in listed.hits(watch.parties, []) if hit.is_open}


def screen_everyone(listed):
    """Those with hits, and the CPU time that screening took, without opening the list or reading the book."""
    with_hits, cpu_s = [], 0
    assert listed.entry_ids
    for watch in customer_index.watched("real"):
        started = time.process_time()
        hits = open_hits(listed, watch)
        cpu_s += time.process_time() - started
        if hits:
            with_hits.append((watch, hits))
    print(f"Screening everyone in full: {cpu_s:.1f} s of CPU", flush=True)
    return with_hits, cpu_s


def recheck_for_a_day(built, screened):
    """Leaves the copies of their rows that the runs would."""
    for watch in islice(customer_index.watched("real"), 0, None, RECHECK_DAYS):
        at, key = now(), watch.customer_id
        again = watch.model_copy(
            update={"written_at": at, "checked_at": at, "lists": {OFAC: screened.version}}
        )
        body = again.model_dump_json(exclude_defaults=True)
        customer_table.put(key, "written#9", 9, body=body, listing=f"real#written#{at.date()}", place=key)


def price_a_pass(stack, pass_id, label):
    """A whole pass, except that it starts no run. Returns it, its CPU time and whom it found."""
    used = Counter()

    def count(call, proceed):
        if (call.service, call.operation) == ("lambda", "monitor"):
            used.update(invocation=1, seconds=INVOCATION_S)
        reply = proceed()
        if call.caller == "monitor":
            used.update(units(call, reply) | {"seconds": CALL_S})
        return reply

    stack.around = count
    editions._newest.clear()
    execution = {"stateMachineArn": os.environ["KYB_MONITOR_ARN"], "input": '{"kind": "list_change"}'}
    started = time.process_time()
    with patch.object(dispatch, "_start", lambda _: {}):
        stack.workflow.start_execution(execution | {"name": pass_id})
        stack.workflow.wait()
    cpu_s = time.process_time() - started
    stack.around = lambda _, proceed: proceed()
    file = passes.file_of(pass_id)
    done = file.require(passes.ENDED)
    used["transition"] = sum("stateEnteredEventDetails" in event for event in stack.workflow.history(pass_id))
    used["gb_s"] = (used.pop("seconds") + cpu_s) * stack.functions.named("monitor").memory_mb / 1024
    dollars = sum(PRICES[unit] * amount for unit, amount in used.items())
    print(f"{label}: {done.customers:,} customers, {done.parties:,} parties, {cpu_s:.1f} s of CPU")
    print(f"  ${dollars:.4f} without its {done.runs} runs:", {unit: round(n) for unit, n in used.items()})
    return done, cpu_s, {errand.customer_id for errand in file.all(passes.ERRAND)}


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
    file.put(passes.PLAN, Plan(this=this, earlier=earlier, swept=earlier, shards=1))


if __name__ == "__main__":
    if sys.argv[1:2] == ["sweep"]:
        one_sweep(sys.argv[2])
    else:
        main(*map(int, sys.argv[1:]))
