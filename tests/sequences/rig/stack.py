"""The template's real handlers, rules and state machines in one thread, over services in memory.

It enforces no permission, size or timeout. The local stack does, at many times the cost.
"""

import importlib.util
import io
import json
import os
import time
import uuid
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import cache
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import httpx

from kyb.settings import given_keys, with_source_urls
from kyb_local.bus import Bus, new_event
from kyb_local.functions import RUNTIME_VARIABLES
from kyb_local.template import load_template
from tests.sequences.rig.buckets import Buckets
from tests.sequences.rig.clients import Client, refusal
from tests.sequences.rig.memory import remembering
from tests.sequences.rig.outside import SETTINGS, Outside
from tests.sequences.rig.tables import Tables
from tests.sequences.rig.workflows import Workflows
from tests.support.clock import clock_at

START = datetime(2027, 1, 4, 9, tzinfo=UTC)
MOST_STEPS = 5000


class Killed(BaseException):
    """As `kill -9` does, it passes every handler of errors."""


class Stack:
    def __init__(self, firms, settings=None):
        self.outside = Outside(firms)
        self._deployment = _deployed(tuple((SETTINGS | (settings or {})).items()))
        self.tables, self.buckets = Tables(self._deployment.tables), Buckets()
        self.workflows = Workflows(self._deployment.definitions, self.invoke)
        self.bus = Bus(lambda target, event: self._deliveries.append((target, event)))
        self.bus.follow(self._deployment.rules)
        self.failures = []
        """Each exception that left a function."""
        self.written = {}
        """By customer, how many entries have been put on its timeline."""
        self.before_entry = None
        """Called once, when a writer has worked out an entry and is about to store it."""
        self.dies_after_entry = False
        self.deaths = 0
        self._is_dead = False
        self._deliveries = []

    def __enter__(self):
        ticks, numbers = count(), count(1)
        client = cache(lambda service: Client(service, self._serve))
        with ExitStack() as opened:
            self.clock = opened.enter_context(clock_at(START, lambda: next(ticks) / 1000))
            for patched in (
                patch.dict(os.environ, self._deployment.variables),
                patch("kyb.storage.aws._client", client),
                patch.object(
                    httpx.HTTPTransport, "handle_request", lambda _, sent: self.outside.answer(sent)
                ),
                patch.object(time, "sleep", lambda seconds: self.clock.advance(seconds=seconds)),
                patch.object(uuid, "uuid4", lambda: uuid.UUID(int=next(numbers) << 64)),
            ):
                opened.enter_context(patched)
            opened.enter_context(remembering())
            while not self.invoke("upgrade", {})["done"]:
                pass
            self.refresh_lists()
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_):
        self._opened.close()

    def invoke(self, function, event):
        """Takes a function's folder or its ARN."""
        handler = _handler(self._deployment.code[function.rpartition(":")[2]])
        try:
            return json.loads(json.dumps(handler(event, None)))
        except Exception as error:
            self.failures.append(error)
            raise

    def refresh_lists(self):
        assert self.invoke("refresh_lists", {"force": True}) == {"failed": []}

    def advance(self, name, until=None):
        """Takes one execution to its end, or to just before that state."""
        execution = self.workflows.executions[name]
        while execution.status == "RUNNING" and execution.next_state != until:
            execution.step()

    def drain(self):
        """Ends every execution, oldest first, and delivers every event."""
        for _ in range(MOST_STEPS):
            while self._deliveries:
                self._deliver(*self._deliveries.pop(0))
            if not (running := self.workflows.running()):
                return
            for execution in running:
                execution.step()
                self.advance(execution.name, until="Pause")
        raise AssertionError("An execution never ends.")

    def sweep(self):
        """Lets every schedule that counts in minutes have its turn."""
        self.clock.advance(seconds=15 * 60)
        for name, rule in self.bus.rules.items():
            if "minute" in rule.get("ScheduleExpression", ""):
                self.bus.fire(name, new_event("aws.events", "Scheduled Event", {}))
        self.drain()

    @contextmanager
    def dying(self):
        """The next writer of an entry dies just after it."""
        self.dies_after_entry = True
        try:
            yield
        except Killed:
            self.deaths += 1
        finally:
            self.dies_after_entry = self._is_dead = False

    @contextmanager
    def leaving_no_trace(self):
        """For looking, since a read may mend what a dead writer left."""
        partitions, emitted = dict(self.tables.partitions), self.bus.emitted.copy()
        executions, deliveries = dict(self.workflows.executions), list(self._deliveries)
        yield
        self.tables.partitions, self.bus.emitted = partitions, emitted
        self.workflows.executions, self._deliveries = executions, deliveries

    def _deliver(self, target, event):
        match target.split(":")[2]:
            case "states":
                self.workflows.start_execution({"stateMachineArn": target, "input": json.dumps(event)})
            case "lambda":
                self.invoke(target, event)

    def _serve(self, service, operation, params):
        if self._is_dead:
            raise Killed
        match service:
            case "dynamodb":
                return self._serve_tables(operation, params)
            case "lambda":
                reply = self.invoke(params["FunctionName"], json.loads(params["Payload"]))
                return {"StatusCode": 200, "Payload": io.BytesIO(json.dumps(reply).encode())}
            case "ssm":
                return self._serve_keys(operation, params)
        stand_in = {"s3": self.buckets, "events": self.bus, "stepfunctions": self.workflows}[service]
        return getattr(stand_in, operation)(params)

    def _serve_tables(self, operation, params):
        item = params.get("Item")
        is_entry = item and item.get("sk", {}).get("S", "").startswith("timeline#")
        if is_entry and (interruption := self.before_entry):
            self.before_entry = None
            interruption()
        reply = getattr(self.tables, operation)(params)
        if is_entry:
            self.written[item["pk"]["S"]] = self.written.get(item["pk"]["S"], 0) + 1
            if self.dies_after_entry:
                self._is_dead = True
                raise Killed
        return reply

    def _serve_keys(self, operation, params):
        keys = [{"Name": name, "Value": key} for name, key in self._deployment.keys.items()]
        if operation == "get_parameter":
            if params["Name"] not in self._deployment.keys:
                raise refusal("ParameterNotFound")
            return {"Parameter": {"Value": self._deployment.keys[params["Name"]]}}
        wanted = params.get("Names", self._deployment.keys)
        return {"Parameters": [key for key in keys if key["Name"] in wanted], "InvalidParameters": []}


@cache
def _deployed(settings):
    template = load_template().with_settings(with_source_urls(dict(settings)))
    functions = template.functions().values()
    variables = {name: value for function in functions for name, value in function.variables.items()}
    machines = template.resources("AWS::StepFunctions::StateMachine")
    return SimpleNamespace(
        variables=RUNTIME_VARIABLES | variables,
        code={name: each.code for each in functions for name in (each.name, each.arn.rpartition(":")[2])},
        keys={
            f"{variables['KYB_KEYS_PATH']}/{name}": key for name, key in given_keys(dict(settings)).items()
        },
        tables=template.deployed("AWS::DynamoDB::Table"),
        rules=template.deployed("AWS::Events::Rule"),
        definitions={name: json.loads(template.definition(name)) for name in machines},
    )


@cache
def _handler(code):
    spec = importlib.util.spec_from_file_location(f"functions.{code.parent.name}.app", code)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.handler
