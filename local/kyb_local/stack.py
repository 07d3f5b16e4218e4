"""Joins the template's functions to the local services."""

import io
import json
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import httpx
from botocore import xform_name

from kyb.api.client import LONGEST_RUN_S
from kyb.customers.world import DEMO_STACK
from kyb.domain.errors import BadSetting, KybError
from kyb.settings import given_keys, with_source_urls
from kyb.steps.telemetry import StepFailed
from kyb.storage.folder import is_investigation
from kyb_local import tables
from kyb_local.buckets import Buckets
from kyb_local.bus import Bus, new_event
from kyb_local.calls import Call, aws_error
from kyb_local.clock import Clock
from kyb_local.database import Database
from kyb_local.functions import RUNTIME_VARIABLES, Functions
from kyb_local.gateway import HOST, ApiGateway
from kyb_local.interception import in_process
from kyb_local.intrinsics import name_in
from kyb_local.late_import import importing_moto
from kyb_local.own_account import lend_account
from kyb_local.parameters import Parameters
from kyb_local.poller import Poller
from kyb_local.presence import Presence
from kyb_local.queues import Queues
from kyb_local.template import load_template
from kyb_local.workflow import Workflow

# A result can be read a moment before its execution ends.
LAST_STEPS_S = 10
# How long a command that is about to exit waits for a queue that makes no progress.
DELIVERY_PATIENCE_S = 10
TICK_S = 1
# As often as Lambda tries an event from a rule.
EVENT_TRIES = 3


class LocalStack:
    """While it is open, every boto3 call in this process is answered here."""

    def __init__(
        self,
        home: Path,
        environ: Mapping[str, str],
        lists_dir: Path | None = None,
        parameters: Mapping[str, str] | None = None,
    ) -> None:
        """`parameters` sets those of the template's that no setting stands for."""
        self.home = home
        self.lists_dir = lists_dir or home / "lists"
        self.around: Callable[[Call, Callable[[], Any]], Any] = lambda _, proceed: proceed()
        """Wraps every invocation and AWS call, to count or to break them."""
        self.failures: deque[tuple[str, Exception]] = deque(maxlen=20)
        """The latest exceptions that left a function, each with the function's name."""
        self.denied: set[tuple[str, str, str]] = set()
        """Function, action and resource of each call that IAM refused."""
        self.undelivered: dict[str, int] = {}
        """How many messages each queue still held when the stack closed."""
        self.notify: Callable[[str], None] = lambda _: None
        """Tells the user something that is no error."""
        self._environ = dict(environ)
        self.is_demo = False
        """Whether its companies are invented. Set it before the stack is opened."""
        self._template = replace(load_template(), parameters=parameters or {})
        self._parameters = Parameters()
        self._keeps_time = False
        self._background: list[threading.Thread] = []
        self._closing = threading.Event()
        self.functions = Functions(self._serve)
        self.bus = Bus(self._deliver)
        self.emitted = self.bus.emitted
        """The latest events put on a bus, as a subscriber would get them."""
        self.workflow = Workflow(self._template.definition, self.invoke, self._announce_end)
        gateway = ApiGateway(self._call_api, self._download, lambda params: self._buckets.put_object(params))
        self.api = httpx.Client(base_url=f"http://{HOST}", transport=gateway)

    def __enter__(self) -> Self:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise BadSetting(f"Cannot use {self.home} as the state folder: {error.strerror}.") from None
        deployed = self._template.deployed
        with ExitStack() as opened:
            database = self._database = opened.enter_context(closing(Database(self.home / "kyb.sqlite")))
            database.prepare()
            presence = opened.enter_context(closing(Presence(self.home / "running")))
            self._tables = tables.Tables(database, deployed("AWS::DynamoDB::Table"))
            self._buckets = Buckets(database, list(deployed("AWS::S3::Bucket")), self.lists_dir)
            self.queues = Queues(
                database, presence, deployed("AWS::SQS::Queue"), lambda: self.workflow.retry_scale
            )
            self.workflow.open(database, presence)
            opened.enter_context(in_process(self._serve))
            self.poller = opened.enter_context(closing(Poller(self.queues, self.invoke)))
            self.configure(self._environ)
            self.clock = Clock(database, self.bus, self.lists_dir)
            self._upgrade()
            with suppress(Exception):
                self.workflow.end_abandoned()
                self.invoke("close", {"before": presence.first_arrival().isoformat()})
            self._opened = opened.pop_all()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._closing.set()
        with self._opened:
            if not error_type:
                self.finish_invocations()
            has_ended = self.workflow.wait(0 if error_type else LAST_STEPS_S)
            if not (has_ended or error_type) and any(map(is_investigation, self.workflow.running())):
                self.notify("Waiting for the case analyst. It is safe to interrupt this.")
                self.workflow.wait(LONGEST_RUN_S)
            self.workflow.abort()
            if error_type is not KeyboardInterrupt:
                self.poller.drain(DELIVERY_PATIENCE_S)
                self.undelivered = self.queues.lengths()
                self._database.scrub()

    def finish_invocations(self) -> None:
        """Waits for the functions that were invoked with nobody waiting for them."""
        for thread in self._background:
            thread.join()

    def configure(self, environ: Mapping[str, str]) -> None:
        """Replaces all settings and keys."""
        template = self._template.with_settings(with_source_urls(environ))
        world = {DEMO_STACK: "1"} if self.is_demo else {}
        self.functions.deploy(template.functions(), lend_account(environ) | world)
        variables = self.functions.all_variables()
        path = variables["KYB_KEYS_PATH"]
        self._parameters.values = {f"{path}/{source}": key for source, key in given_keys(environ).items()}
        # Library code outside a function, or in a thread that one starts, finds the same stack.
        for name in [
            name for name in os.environ if name.startswith("AWS_") and name not in RUNTIME_VARIABLES
        ]:
            del os.environ[name]
        os.environ.update(RUNTIME_VARIABLES | variables)
        self.bus.follow(template.deployed("AWS::Events::Rule"))
        self.poller.follow(list(template.deployed("AWS::Lambda::EventSourceMapping").values()))

    def keep_time(self, *, schedules: bool = True) -> None:
        """For a stack that stays open: it runs the schedules, and closes what other processes abandon."""
        self._keeps_time = True

        def keep() -> None:
            while not self._closing.wait(TICK_S):
                # A full disk may have room at the next tick.
                with suppress(KybError, OSError):
                    self.workflow.end_abandoned()
                    if schedules:
                        self.clock.tick(time.time())
                    self._database.scrub()

        threading.Thread(target=keep, daemon=True).start()

    def invoke(self, function: str, event: dict[str, Any]) -> Any:
        """Takes a function's folder, logical id or ARN. Raises what the handler raises."""
        name = self.functions.named(function).name
        try:
            return self.around(Call(None, "lambda", name, event), lambda: self.functions.run(name, event))
        except Exception as error:
            self.failures.append((name, error))
            raise

    def _upgrade(self) -> None:
        """What a deployment sets off. Here the command waits for it."""
        if self._database.was_older:
            self.notify(f"Upgrading {self.home}, which an older release wrote. It is safe to interrupt this.")
        reply: dict[str, Any] = {"done": False, "unreadable": []}
        while not reply["done"]:
            try:
                reply = self.invoke("upgrade", {})
            except StepFailed as failure:
                stopped = KybError(f"Cannot upgrade {self.home}: {failure}. Nothing is lost.")
                raise self._database.write_failure or stopped from None
        if reply["unreadable"]:
            self.notify(
                f"These runs are damaged, and belong to no customer: {', '.join(reply['unreadable'])}."
            )

    def _call_api(self, event: dict[str, Any]) -> Any:
        # A run that cannot be written never ends, so a command must not go on waiting for it.
        if self._database.write_failure and not self._keeps_time:
            raise self._database.write_failure
        reply = self.invoke("api", event)
        if event["requestContext"]["http"]["method"] != "GET":
            self._database.scrub()
        return reply

    def _download(self, bucket: str, key: str) -> Any:
        return self._buckets.get_object({"Bucket": bucket, "Key": key})["Body"].read()

    def _announce_end(self, execution: dict[str, Any]) -> None:
        self.bus.publish(new_event("aws.states", "Step Functions Execution Status Change", execution))

    def _deliver(self, target: str, event: Any) -> None:
        """Hands a rule's event to a queue, a state machine or a function."""
        service = target.split(":")[2]
        if service == "sqs":
            self.queues.send_message({"QueueUrl": target, "MessageBody": json.dumps(event)})
        elif service == "states":
            self.workflow.start_execution({"stateMachineArn": target, "input": json.dumps(event)})
        else:
            self._deliver_to_function(target, event)

    def _deliver_to_function(self, function: str, event: Any) -> None:
        for _ in range(EVENT_TRIES):
            with suppress(Exception):
                self.invoke(function, event)
                return
        if dead_letters := self.functions.named(function).dead_letters:
            with suppress(KybError):
                self.queues.send_message({"QueueUrl": dead_letters, "MessageBody": json.dumps(event)})

    def _serve(self, call: Call) -> Any:
        for action, resource in call.permissions():
            if call.caller and not self.functions.named(call.caller).may(action, resource):
                self.denied.add((call.caller, action, resource))
                raise aws_error("AccessDeniedException", f"{call.caller} may not {action} on {resource}")
        return self.around(call, lambda: self._answer(call))

    def _answer(self, call: Call) -> Any:
        if (call.service, call.operation) == ("dynamodb", "TransactWriteItems"):
            return self._tables.transact(call.writes())
        if call.service == "dynamodb" and call.operation in tables.OPERATIONS:
            return self._tables.serve(call.operation, call.params)
        if (call.service, call.operation) == ("lambda", "Invoke"):
            return self._invoke_for_boto(call.params)
        if (call.service, call.operation) == ("events", "PutEvents"):
            self._notice_erasures(call.params["Entries"])
        stand_ins = {
            "events": self.bus,
            "s3": self._buckets,
            "sqs": self.queues,
            "ssm": self._parameters,
            "stepfunctions": self.workflow,
        }
        answer = getattr(stand_ins.get(call.service), xform_name(call.operation), None)
        if answer:
            return answer(call.params)
        with importing_moto:
            from kyb_local.fallback import ask_moto

        return ask_moto(call)

    def _notice_erasures(self, entries: list[dict[str, Any]]) -> None:
        for entry in entries:
            detail = json.loads(entry["Detail"])
            if entry["DetailType"] == "Customer Changed" and detail["status"] == "erased":
                self.queues.forget_reference(detail["customer_id"])

    def _invoke_for_boto(self, params: dict[str, Any]) -> dict[str, Any]:
        if params.get("InvocationType") == "Event":
            event = (name_in(params["FunctionName"]), json.loads(params["Payload"]))
            self._background = [thread for thread in self._background if thread.is_alive()]
            thread = threading.Thread(target=self._deliver_to_function, args=event, daemon=True)
            thread.start()
            self._background.append(thread)
            return {"StatusCode": 202, "Payload": io.BytesIO()}
        reply: dict[str, Any] = {"StatusCode": 200}
        try:
            payload = self.invoke(name_in(params["FunctionName"]), json.loads(params.get("Payload", "{}")))
        except Exception as error:
            payload = {"errorType": type(error).__name__, "errorMessage": str(error)}
            reply["FunctionError"] = "Unhandled"
        return reply | {"Payload": io.BytesIO(json.dumps(payload).encode())}
