"""Joins the template's functions to the local services."""

import json
import os
import uuid
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import httpx
from botocore import xform_name

from kyb.domain.errors import BadSetting
from kyb.settings import given_keys, with_source_urls
from kyb_local.buckets import Buckets
from kyb_local.calls import Call, aws_error
from kyb_local.database import Database, occupy
from kyb_local.functions import RUNTIME_VARIABLES, host_variables, run_function
from kyb_local.gateway import HOST, Gateway
from kyb_local.interception import in_process
from kyb_local.tables import Tables
from kyb_local.template import ACCOUNT, REGION, load_template
from kyb_local.workflow import Workflow

# Longer than an execution can last, since another process may still be at work on a younger run.
ABANDONED_AFTER_S = 3700
# A result can be read a moment before its execution ends.
LAST_STEPS_S = 10
RECORDS_KEPT = 1000


class LocalStack:
    """While it is open, every boto3 call in this process is answered here."""

    def __init__(self, home: Path, environ: Mapping[str, str], lists_dir: Path | None = None) -> None:
        self.home = home
        self.lists_dir = lists_dir or home / "lists"
        self.around: Callable[[Call, Callable[[], Any]], Any] = lambda _, proceed: proceed()
        """Wraps every invocation and AWS call, to count or to break them."""
        self.emitted: deque[dict[str, Any]] = deque(maxlen=RECORDS_KEPT)
        """The latest events put on the bus, as a subscriber would get them."""
        self.failures: deque[tuple[str, Exception]] = deque(maxlen=20)
        """The latest exceptions that left a function, each with the function's name."""
        self.denied: set[tuple[str, str, str]] = set()
        """Function, action and resource of each call that IAM refused."""
        self._environ = dict(environ)
        self._template = load_template()
        self.workflow = Workflow(self._template.definition(), self._invoke_task, self._report_failure)
        self.api = httpx.Client(base_url=f"http://{HOST}", transport=Gateway(self._call_api, self._download))

    def __enter__(self) -> Self:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise BadSetting(f"Cannot use {self.home} as the state folder: {error.strerror}.") from None
        with ExitStack() as opened:
            database = opened.enter_context(closing(Database(self.home / "kyb.sqlite")))
            database.prepare()
            self._tables = Tables(database, self._template.resources("AWS::DynamoDB::Table"))
            self._buckets = Buckets(database, self.lists_dir)
            opened.enter_context(in_process(self._serve))
            self.configure(self._environ)
            opened.enter_context(occupy(self.home / "kyb.lock", self._sweep))
            self._opened = opened.pop_all()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with self._opened:
            self.workflow.wait(0 if error_type else LAST_STEPS_S)
            self.workflow.abort()

    def configure(self, environ: Mapping[str, str]) -> None:
        """Replaces all settings and keys."""
        self._functions = self._template.functions(with_source_urls(environ))
        self._runtime = host_variables(os.environ) | RUNTIME_VARIABLES
        variables = self._functions["api"].variables
        path = variables["KYB_KEYS_PATH"]
        self._keys = {f"{path}/{source}": key for source, key in given_keys(environ).items()}
        # Library code outside a function, or in a thread that one starts, finds the same stack.
        for name in [name for name in os.environ if name.startswith("AWS_") and name not in self._runtime]:
            del os.environ[name]
        os.environ.update(RUNTIME_VARIABLES | dict(variables))

    def invoke(self, function: str, event: dict[str, Any]) -> Any:
        """Raises what the handler raises."""
        try:
            return self.around(
                Call(None, "lambda", function, event),
                lambda: run_function(self._functions[function], event, self._runtime, self._serve),
            )
        except Exception as error:
            self.failures.append((function, error))
            raise

    def put_event(self, detail: Any, id: str | None = None) -> bool:
        """Delivers `Onboarding Requested` once. False means that SQS would deliver it again."""
        event = _event("local", "Onboarding Requested", detail, id)
        record = {"messageId": str(uuid.uuid4()), "eventSource": "aws:sqs", "body": json.dumps(event)}
        reply = self._deliver("intake", {"Records": [record]})
        return reply is not None and not reply["batchItemFailures"]

    def _sweep(self, alone: bool) -> None:
        self._deliver("close", {"older_than_s": 0 if alone else ABANDONED_AFTER_S})

    def _call_api(self, event: dict[str, Any]) -> Any:
        return self.invoke("api", event)

    def _download(self, key: str) -> Any:
        return self._buckets.get_object({"Bucket": "BodiesBucket", "Key": key})["Body"].read()

    def _deliver(self, function: str, event: dict[str, Any]) -> Any:
        """The sender of an event never learns that its target failed."""
        with suppress(Exception):
            return self.invoke(function, event)

    def _invoke_task(self, arn: str, event: dict[str, Any]) -> Any:
        return self.invoke(next(each.name for each in self._functions.values() if each.arn == arn), event)

    def _report_failure(self, execution: dict[str, Any]) -> None:
        self._deliver("close", _event("aws.states", "Step Functions Execution Status Change", execution))

    def _serve(self, call: Call) -> Any:
        for action, resource in call.permissions():
            if call.caller and not self._functions[call.caller].may(action, resource):
                self.denied.add((call.caller, action, resource))
                raise aws_error("AccessDeniedException", f"{call.caller} may not {action} on {resource}")
        return self.around(call, lambda: self._answer(call))

    def _answer(self, call: Call) -> Any:
        params = call.params
        match call.service, call.operation:
            case "dynamodb", operation:
                return self._tables.serve(operation, params)
            case "s3", operation:
                return getattr(self._buckets, xform_name(operation))(params)
            case "stepfunctions", operation:
                return getattr(self.workflow, xform_name(operation))(params)
            case "ssm", "GetParameter":
                if params["Name"] not in self._keys:
                    raise aws_error("ParameterNotFound", params["Name"])
                return {"Parameter": {"Name": params["Name"], "Value": self._keys[params["Name"]]}}
            case "ssm", "DescribeParameters":
                return {"Parameters": [{"Name": name} for name in self._keys]}
            case "events", "PutEvents":
                events = [
                    _event(e["Source"], e["DetailType"], json.loads(e["Detail"])) for e in params["Entries"]
                ]
                self.emitted.extend(events)
                return {"FailedEntryCount": 0, "Entries": [{"EventId": event["id"]} for event in events]}
        raise NotImplementedError(f"The local stack has no {call.service}:{call.operation}")


def _event(source: str, detail_type: str, detail: Any, id: str | None = None) -> dict[str, Any]:
    return {
        "version": "0",
        "id": id or str(uuid.uuid4()),
        "source": source,
        "detail-type": detail_type,
        "account": ACCOUNT,
        "region": REGION,
        "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "resources": [],
        "detail": detail,
    }
