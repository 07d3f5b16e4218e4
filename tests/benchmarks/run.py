"""The time and the AWS cost of one typical run: `python -m tests.benchmarks.run`."""

import json
import math
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from kyb.storage import tie_index, timeline
from kyb_local.demo import Article, Firm, Stake, World
from kyb_local.template import load_template
from tests.benchmarks.book import load_book
from tests.support.acme import ACME, ADA, REQUEST
from tests.support.model import answer, calls, reading, serve_model
from tests.support.stack import Stack
from tests.support.world import inhabit

PROVIDER_S, MODEL_S = 0.3, 1.5
TOP = Firm("ACME GROUP LTD", "99000003", owners=ACME.owners)
MIDDLE = Firm("ACME HOLDINGS LTD", "99000002", owners=[Stake(TOP)])
NEWS = [
    Article(ACME.name, f"https://news.example/{n}", "News", "Acme Widgets opened a depot. " * 30)
    for n in range(5)
]
WORLD = World([replace(ACME, owners=[Stake(MIDDLE)])], NEWS)
TURNS = [
    *(
        calls(*(("web_search", {"query": f"Acme Widgets fraud {hop} {n}"}) for n in range(3)))
        for hop in range(2)
    ),
    answer(),
]
# What must wait for what: three companies' records, each before its owners; two hops; three turns.
CRITICAL_PATH_S = (3 * 2 + 2) * PROVIDER_S + 3 * MODEL_S
BOOK, SHARING_AN_OWNER, SHARING_AN_ADDRESS = 500, 10, 60
DOLLARS = {
    "state transitions": 0.025 / 1000,
    "invocations": 0.20 / 1e6,
    "GB-seconds": 0.0000166667,
    "DynamoDB write units": 0.625 / 1e6,
    "DynamoDB read units": 0.125 / 1e6,
    "S3 requests": 0.005 / 1000,
    "key decryptions": 0.03 / 10_000,
    "events and API calls": 1 / 1e6,
}
INDEX_KEYS = ("shard", "open_shard", "reference_key")


def script(request):
    return TURNS[request.turn] if request.tools else reading()


def as_neighbour(number, result):
    """Some of the book has the company's owner, and a formation agent's worth of it has its address."""
    if number < SHARING_AN_OWNER:
        *companies, owner = result.ownership.parties
        ada = owner.model_copy(update={"name": ADA.name, "birth_date": ADA.born})
        ownership = result.ownership.model_copy(update={"parties": (*companies, ada)})
        return result.model_copy(update={"ownership": ownership})
    if number < SHARING_AN_OWNER + SHARING_AN_ADDRESS:
        return result.model_copy(
            update={"company": result.company.model_copy(update={"address": ACME.address})}
        )
    return result


class Meter(Counter):
    functions = load_template().functions({})

    def __call__(self, call, proceed):
        started, reply = time.monotonic(), {}
        try:
            reply = proceed()
            return reply
        finally:
            self.update(self._units(call, reply, time.monotonic() - started))

    def _units(self, call, reply, seconds):
        params = call.params
        match call.service, call.operation:
            case "lambda", name:
                gigabytes = self.functions[name].memory_mb / 1024
                return {
                    "invocations": 1,
                    "GB-seconds": seconds * gigabytes,
                    "events and API calls": name == "api",
                }
            case "dynamodb", "GetItem" | "Query":
                return {"DynamoDB read units": math.ceil(len(json.dumps(reply)) / 4096)}
            case "dynamodb", "TransactWriteItems":
                sizes = (len(json.dumps(write.params)) for write in call.writes())
                return {"DynamoDB write units": sum(2 * math.ceil(size / 1024) for size in sizes)}
            case "dynamodb", _:
                # An update of a run's row is taken to touch both of its indexes.
                is_update = "Key" in params and params["TableName"] == "RunsTable"
                indexes = 2 if is_update else sum(key in params.get("Item", ()) for key in INDEX_KEYS)
                return {"DynamoDB write units": math.ceil(len(json.dumps(params)) / 1024) * (1 + indexes)}
        kinds = {"s3": "S3 requests", "events": "events and API calls", "ssm": "key decryptions"}
        return {kinds[call.service]: 1} if call.service in kinds else {}


def main():
    with (
        tempfile.TemporaryDirectory() as home,
        Stack(Path(home)) as stack,
        serve_model(script, delay_s=MODEL_S) as model,
        inhabit(stack, WORLD, PROVIDER_S, **model.environment) as providers,
    ):
        load_book(stack, BOOK, amend=as_neighbour, review_rate=0)
        times, meters = [], []
        for _ in range(6):
            providers.requests.clear()
            model.requests.clear()
            stack.around = meter = Meter()
            started = time.monotonic()
            result = stack.run(REQUEST | {"fresh": True, "reference": "c-1"})
            times.append(time.monotonic() - started)
            history = stack.workflow.history(result.run_id)
            # The start and the end are billed too.
            meter["state transitions"] = 2 + sum("stateEnteredEventDetails" in event for event in history)
            meters.append(meter)
        stack.around = lambda _, proceed: proceed()
        with patch.dict(os.environ, stack.functions.all_variables()):
            ties = tie_index.stored_ties(result.customer_id)
            linked = tie_index.sharing(timeline.load(result.customer_id), ties, "all")

    assert len(linked) == SHARING_AN_OWNER + SHARING_AN_ADDRESS
    assert (result.assessment.outcome, result.research.hops, len(result.ownership.parties)) == ("clear", 2, 4)
    assert {page.read_by for page in result.research.pages} == {"model"}
    seconds = statistics.median(times[1:])
    provider_calls, model_calls = len(providers.requests), len(model.requests)
    in_sequence_s = provider_calls * PROVIDER_S + model_calls * MODEL_S
    print(
        f"Run {seconds:.2f} s; critical path {CRITICAL_PATH_S:.1f} s; ratio {seconds / CRITICAL_PATH_S:.2f}"
    )
    print(f"{provider_calls} provider calls and {model_calls} model calls in sequence: {in_sequence_s:.1f} s")
    first, later = meters[0], meters[-1]
    print(f"In a book of {BOOK}, a customer's first run and its sixth:")
    for unit, price in DOLLARS.items():
        print(f"  {unit:22}", *(f"{it[unit]:7.1f}  ${it[unit] * price:.6f}" for it in (first, later)))
    dollars = [sum(it[unit] * price for unit, price in DOLLARS.items()) for it in (first, later)]
    tokens = f"{result.research.input_tokens} tokens in, {result.research.output_tokens} out"
    print(f"${dollars[0]:.5f} and ${dollars[1]:.5f}, and {tokens}")
    return int(seconds > 1.25 * CRITICAL_PATH_S or max(dollars) > 0.002)


if __name__ == "__main__":
    sys.exit(main())
