"""Loads a large invented book into an empty local stack, far faster than runs would.

The product's own code writes every row, into memory, and the rows go to SQLite in bulk. Each customer has
completed runs with five parties. Some have a reason for review, of which a third each are left open,
approved and rejected. No provider call is logged and no event is sent.
"""

import json
import random
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import timedelta
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.identity import id_of_reference
from kyb.domain.customer.state import Customer
from kyb.domain.lookup import Provenance
from kyb.domain.run.company import Company
from kyb.domain.run.ownership import SUBJECT, Holding, Ownership
from kyb.domain.run.party import Officer, Party, party_id
from kyb.domain.run.policy import load_policy
from kyb.domain.run.report import Reason
from kyb.domain.run.request import Request
from kyb.domain.run.result import Result, Run
from kyb.domain.run.screening import Screening
from kyb.domain.value import digest, now
from kyb.steps.history import run_entry
from kyb.storage import aws, customer_index, name_index, run_list, tie_index, timeline
from kyb.storage.documents import BOUND_RUN, RESULT, RUN
from kyb.storage.folder import Folder, attributes
from kyb.storage.timeline import ENTRY
from tests.support.timelines import steps_of

_SYLLABLES = [start + end for start in "bcdfghklmnprstvw" for end in ("al", "en", "ick", "or", "um", "ew")]
_BATCH = 1000


def invented_name(rng, kind):
    def word():
        return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 3))).title()

    return f"{word()} {word()}" + (" Ltd" if kind == "company" else "")


def load_book(
    stack,
    customers,
    *,
    name=invented_name,
    lists=(),
    days=730,
    review_rate=0.1,
    searchable=True,
    seed=0,
    runs_each=1,
    rechecked_every=1,
    policy_file=None,
    amend=lambda number, result: result,
):
    """References are `book-0` and so on, and the runs are spread over the last `days`.

    `name(rng, kind)` gives a name. `lists` is what the runs say that they screened.
    Without `searchable` the indexes of names and ties are left out, which are most of the rows.
    One customer in `rechecked_every` has `runs_each` runs, and the others have one.
    `amend` may change each result before it is stored.
    """
    rng, policy, started = random.Random(seed), load_policy(policy_file), now()
    counters = defaultdict(Counter)
    for first in range(0, customers, _BATCH):
        memory = _Memory(counters)
        add_names = name_index.add if searchable else lambda *_: None
        with (
            patch.object(aws, "dynamodb", lambda memory=memory: memory),
            patch.object(name_index, "add", add_names),
            patch.object(tie_index, "write_rows", tie_index.write_rows if searchable else lambda _: None),
        ):
            for number in range(first, min(first + _BATCH, customers)):
                at = started - timedelta(days=1 + rng.random() * days)
                run_count = 1 if number % rechecked_every else runs_each
                runs = _runs(number, at, rng, name, lists, policy, review_rate, run_count)
                _store([(run, amend(number, result)) for run, result in runs], rng, policy)
        with stack._database.writing() as db:
            for table, items in memory.tables.items():
                db.executemany(f"INSERT INTO {table} VALUES (?)", ([json.dumps(it)] for it in items.values()))
    with stack._database.writing() as db:
        for (pk, sk), counts in counters.items():
            item = attributes({"pk": pk, "sk": sk}) | {name: {"N": str(n)} for name, n in counts.items()}
            db.execute("INSERT INTO CustomersTable VALUES (?)", [json.dumps(item)])


def _runs(number, at, rng, name, lists, policy, review_rate, runs_each):
    """The first is at `at`, and the rechecks are spread over the time since."""
    run, result = _run(number, at, rng, name, lists, policy, review_rate)
    yield run, result
    gap = (now() - timedelta(days=1) - at) / runs_each
    for again in range(1, runs_each):
        then = at + again * gap
        renewed = {"run_id": "r-" + digest(run.run_id, again)[:20], "created_at": then}
        found = {"finished_at": then + timedelta(seconds=20), "assessment": _assess(rng, policy, review_rate)}
        yield run.model_copy(update=renewed), result.model_copy(update=renewed | found)


def _assess(rng, policy, review_rate):
    overdue = Reason(code="filings_overdue", message="Its accounts are overdue.")
    return policy.assess([overdue] if rng.random() < review_rate else [])


def _run(number, at, rng, name, lists, policy, review_rate):
    reference, own_name = f"book-{number}", name(rng, "company")
    request = Request(name=own_name, country="GB", number=f"{70_000_000 + number}", reference=reference)
    run = Run(
        run_id="r-" + digest(reference)[:20],
        request=request,
        created_at=at,
        customer_id=id_of_reference(reference),
        requested_by="local:book",
    )
    ids = (party_id(reference, position) for position in count())
    subject = Party(id=SUBJECT, name=own_name, kind="company", number=request.number, country="GB")
    parent = Party(id=next(ids), name=name(rng, "company"), kind="company", number=f"{80_000_000 + number}")
    owner, *directors = (
        Party(
            id=next(ids), name=name(rng, "person"), kind="person", birth_date=f"{rng.randint(1950, 2000)}-05"
        )
        for _ in range(3)
    )
    whole = {"interest": "shares", "min_pct": 75, "max_pct": 100}
    holdings = (
        Holding(owner=parent.id, owned=SUBJECT, **whole),
        Holding(owner=owner.id, owned=parent.id, **whole),
    )
    source = Provenance(source="companies_house", url="https://register.example", retrieved_at=at)
    result = Result(
        run_id=run.run_id,
        customer_id=run.customer_id,
        created_at=at,
        finished_at=at + timedelta(seconds=20),
        request=request,
        status="completed",
        company=Company(
            name=own_name, number=request.number, country="GB", status="active", provenance=source
        ),
        officers=[Officer(**dict(director), role="director") for director in directors],
        ownership=Ownership(subject=SUBJECT, parties=(subject, parent, owner), holdings=holdings),
        screening=Screening(lists=lists, names_screened=5),
        assessment=_assess(rng, policy, review_rate),
    )
    return run, result


def _store(runs, rng, policy):
    entries = []
    for run, result in runs:
        file = Folder(run.run_id)
        file.put(RUN, run)
        file.put(BOUND_RUN, run)
        file.put(RESULT, result)
        run_list.add(run)
        run_list.show_result(result)
        ran = run_entry(Folder(result.run_id), result, Customer(customer_id=run.customer_id), policy)
        ran = ran.model_copy(update={"number": len(entries) + 1})
        entries.append(ran)
        if result.assessment.review_required and (decision := rng.choice([None, "approve", "reject"])):
            at = result.finished_at + timedelta(hours=rng.random() * 20)
            signed = {"by": "local:book", "at": at, "run_id": run.run_id, "result_hash": "0" * 64}
            entries.append(Decided(decision=decision, reason="Read the filings.", run=ran, **signed))
    steps = [replace(step, is_quiet=True) for step in steps_of(run.customer_id, entries)]
    # The watch row says when it was written.
    with patch.object(customer_index, "now", lambda: entries[-1].at):
        for step in steps:
            Folder(run.customer_id).put(ENTRY, timeline._stored(step), step.entry.number)
        timeline._publish(steps)


class _Memory:
    """As much of DynamoDB's client as those writers use. There is one writer, so no condition fails."""

    exceptions = SimpleNamespace(ConditionalCheckFailedException=())

    def __init__(self, counters):
        self.tables, self.counters = defaultdict(dict), counters

    def transact_write_items(self, **call):
        for write in call["TransactItems"]:
            if "Put" in write:
                self.put_item(**write["Put"])
                continue
            update = write["Update"]
            for alias, name in update["ExpressionAttributeNames"].items():
                if name != "format":
                    amount = update["ExpressionAttributeValues"][alias.replace("#", ":")]
                    self.counters[_key(update["Key"])][name] += int(amount["N"])

    def put_item(self, **call):
        self.tables[call["TableName"]][_key(call["Item"])] = call["Item"]

    def get_item(self, **call):
        item = self.tables[call["TableName"]].get(_key(call["Key"]))
        return {"Item": item} if item else {}

    def update_item(self, **call):
        [field], [value] = (
            call["ExpressionAttributeNames"].values(),
            call["ExpressionAttributeValues"].values(),
        )
        self.tables[call["TableName"]][_key(call["Key"])][field] = value


def _key(item):
    return item["pk"]["S"], item["sk"]["S"]
