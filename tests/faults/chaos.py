"""Runs under seeded faults, and what must hold of each."""

import json
import random
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product

from kyb.domain.value import digest
from kyb.sources.source import Question
from kyb_local.calls import aws_error
from kyb_local.demo import DEMO_REQUESTS, DEMO_WORLD
from tests.faults.lag import Lag
from tests.support.model import answer, calls, reading, serve_model
from tests.support.results import checks, coverage
from tests.support.world import inhabit

STEPS = (
    "intake",
    "identify",
    "check",
    "trace",
    "lookup",
    "screen",
    "match",
    "model_turn",
    "tool_call",
    "conclude",
)
# A step fails once, or on every try.
BREAKS = list(product(STEPS, ("before its write", "after its write"), (1, 1000)))
WRITES = ("PutItem", "UpdateItem")
DELIVERIES = 5
THROTTLE_RATE = 0.02
REFUSED_EVENT_RATE = 0.3
SCRIPT = [calls(("web_search", {"query": "news"}), ("verification_report", {})), answer()]
NO_LIMITS = "companies_house=1000000/300,tavily=1000000/60"
OWNED_BY_COMPANIES = [it for it in DEMO_REQUESTS if it["reference"].endswith(("chain", "owners"))]


@dataclass
class Faults:
    """Stands around every call of one run. Threads share the seed, so the throttles' places can vary."""

    rng: random.Random
    step: str
    when: str
    times: int
    stored: set = field(default_factory=set)
    """The paid questions whose replies are stored."""
    repeated: list = field(default_factory=list)
    injected: Counter = field(default_factory=Counter)

    def __call__(self, call, proceed):
        if call.service in ("dynamodb", "ssm") and self.rng.random() < THROTTLE_RATE:
            self._fail(f"{call.service} throttled")
        if call.operation == "PutEvents" and self.rng.random() < REFUSED_EVENT_RATE:
            self.injected["event refused"] += 1
            return {"FailedEntryCount": 1, "Entries": [{"ErrorCode": "InternalFailure"}]}
        is_write = call.operation in WRITES and call.params["TableName"] == "RunsTable"
        breaks = is_write and call.caller == self.step and self.times > 0 and self.rng.random() < 0.7
        self.times -= breaks
        if breaks and self.when == "before its write":
            self._fail(self.when)
        reply = proceed()
        if is_write:
            self._note(call.params.get("Item", {}))
        if breaks:
            self._fail(self.when)
        return reply

    def paid_for(self, question):
        if question in self.stored:
            self.repeated.append(question)

    def _fail(self, kind):
        self.injected[kind] += 1
        raise aws_error("ThrottlingException")

    def _note(self, item):
        document, _, key = item.get("sk", {}).get("S", "").partition("#")
        if document == "provider":
            self.stored.add(json.loads(item["body"]["S"])["query"])
        elif document == "turn":
            self.stored.add(f"turn {int(key.rstrip('#'))}")
        elif document == "page-reading":
            self.stored.add(tuple(json.loads(item["body"]["S"])["sentences"]))


class Chaos:
    def __init__(self, stack):
        self.stack, self.faults, self._truths = stack, None, {}

    def run(self, seed):
        """Returns the result, having checked it."""
        stack, rng = self.stack, random.Random(seed)
        step, when, times = BREAKS[seed % len(BREAKS)]
        request = rng.choice(OWNED_BY_COMPANIES if step == "lookup" else DEMO_REQUESTS) | {"fresh": True}
        truth = self._truth(request)
        reference = f"seed-{seed}"

        self.faults = faults = Faults(rng, step, when, times)
        lag = Lag(rng.choice((0, 2, 6)), faults.injected)
        stack.around = lambda call, proceed: lag(call, lambda: faults(call, proceed))
        for _ in range(2):
            any(stack.put_event(request | {"reference": reference}, reference) for _ in range(DELIVERIES))
        assert stack.workflow.wait(300)
        stack.around, self.faults = lambda _, proceed: proceed(), None
        stack.invoke("close", {"older_than_s": 0})
        # What reached the dead-letter queue is sent again by an operator.
        assert stack.put_event(request | {"reference": reference}, reference)
        assert stack.workflow.wait(300)

        [run] = stack.client.runs(reference)
        result = stack.client.result(run.run_id)
        finished = [event["detail"] for event in stack.emitted if event["detail-type"] == "Run Finished"]
        announced = {detail["outcome"] for detail in finished if detail["run_id"] == run.run_id}
        assert result.finished_at
        assert announced == {result.assessment.outcome} == {run.outcome}
        assert not faults.repeated, faults.repeated
        if result.assessment.outcome == "clear":
            assert truth.assessment.outcome == "clear"
            assert (checks(result), coverage(result)) == (checks(truth), coverage(truth))
        # A throttle must never read as "no key".
        assert "off" not in (coverage(result).get("companies_house"), coverage(result).get("tavily"))
        return result, truth, faults.injected

    def _truth(self, request):
        if request["reference"] not in self._truths:
            self._truths[request["reference"]] = self.stack.run(request)
        return self._truths[request["reference"]]

    def paid_for(self, question):
        if self.faults:
            self.faults.paid_for(question)


@contextmanager
def chaos(stack):
    trial = Chaos(stack)

    def script(conversation):
        if "page" in conversation.opening:
            trial.paid_for(tuple(digest(text)[:12] for text in conversation.opening["page"].values()))
            return reading()
        trial.paid_for(f"turn {conversation.turn + 1}")
        return SCRIPT[conversation.turn]

    with (
        serve_model(script) as model,
        inhabit(stack, DEMO_WORLD, KYB_RATE_LIMITS=NO_LIMITS, **model.environment) as providers,
    ):
        from_world = providers.answer
        providers.answer = lambda request: trial.paid_for(_as_logged(request)) or from_world(request)
        yield trial


def _as_logged(request):
    return str(Question("", request.path, request.params, request.body))
