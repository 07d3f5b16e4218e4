"""A stack on AWS, reached with the caller's own credentials."""

import json
import random
import time
import uuid
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

import boto3
import httpx
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

from kyb.domain.errors import BadInput, KybError

# API Gateway itself gives up after 30 seconds.
TIMEOUT_S = 35
# A new account runs 10 functions at once, and the runs in progress can take them all.
RETRY_WAITS_S = (0.5, 1, 2, 4, 8, 15, 30, 30, 30)


class _Signature(httpx.Auth):
    requires_request_body = True

    def __init__(self, session: boto3.Session) -> None:
        self._session = session

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        # Given apart, so that botocore encodes the query as SigV4 asks: a space is %20 there, never +.
        address, params = str(request.url.copy_with(query=None)), request.url.params.multi_items()
        unsigned = AWSRequest(request.method, address, data=request.content, params=dict(params))
        with aws_errors("The request could not be signed"):
            credentials = self._session.get_credentials()
            if credentials is None:
                raise NoCredentialsError
            frozen = credentials.get_frozen_credentials()
            SigV4Auth(frozen, "execute-api", self._session.region_name).add_auth(unsigned)
        request.url = request.url.copy_with(query=_query(params))
        request.headers.update(dict(unsigned.headers))
        yield request


def _query(params: list[tuple[str, str]]) -> bytes | None:
    return urlencode(params, quote_via=quote).encode() or None


class _PatientClient(httpx.Client):
    """Repeats a call that the stack was too busy for, wherever a repeat can do no harm."""

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        starts_run = request.method == "POST" and request.url.path == "/v1/runs"
        if starts_run and not _has_key(request):
            request.headers["Idempotency-Key"] = uuid.uuid4().hex
        # A throttled call never reached the stack. One that failed may have been carried out.
        passing = (429, 500, 502, 503, 504) if starts_run or request.method == "GET" else (429,)
        for wait_s in RETRY_WAITS_S:
            response = super().send(request, **options)
            if response.status_code not in passing or _is_own_fault(response):
                return response
            time.sleep(random.uniform(wait_s / 2, wait_s))
        return super().send(request, **options)


def _has_key(request: httpx.Request) -> bool:
    if "Idempotency-Key" in request.headers:
        return True
    try:
        return bool(json.loads(request.content)["idempotency_key"])
    except (ValueError, LookupError, TypeError):
        return False


def _is_own_fault(response: httpx.Response) -> bool:
    """The API's own 500, such as a bad setting, will not pass as the gateway's may."""
    return response.status_code == 500 and "problem+json" in response.headers.get("Content-Type", "")


def open_api(stack: str) -> httpx.Client:
    session, outputs = describe_stack(stack)
    return _PatientClient(base_url=outputs["ApiUrl"], auth=_Signature(session), timeout=TIMEOUT_S)


def store_key(stack: str, source: str, key: str) -> str:
    """Returns the parameter's name."""
    session, outputs = describe_stack(stack)
    name = f"{outputs['KeysPath']}/{source}"
    with aws_errors(f"{name} was not stored"):
        session.client("ssm").put_parameter(Name=name, Value=key, Type="SecureString", Overwrite=True)
    return name


class Resources:
    """A stack's functions and queues, by their logical ids."""

    def __init__(self, stack: str) -> None:
        self._stack = stack
        self._session, _ = describe_stack(stack)

    def invoke(self, function: str, event: dict[str, Any]) -> Any:
        functions = self._session.client(
            "lambda", config=Config(read_timeout=900, retries={"max_attempts": 0})
        )
        with aws_errors(f"{function} could not be invoked"):
            reply = functions.invoke(FunctionName=self._ids[function], Payload=json.dumps(event))
        if "FunctionError" in reply:
            raise KybError(f"{function} failed. The functions' log has the cause.")
        return json.load(reply["Payload"])

    def queue_lengths(self) -> dict[str, int]:
        """Of the queues of dead letters."""
        queues, lengths = self._session.client("sqs"), {}
        with aws_errors("The queues could not be read"):
            for name, url in self._ids.items():
                if name.endswith("DeadLetters"):
                    reply = queues.get_queue_attributes(
                        QueueUrl=url, AttributeNames=["ApproximateNumberOfMessages"]
                    )
                    lengths[name] = int(reply["Attributes"]["ApproximateNumberOfMessages"])
        return lengths

    @cached_property
    def _ids(self) -> dict[str, str]:
        listing = self._session.client("cloudformation").get_paginator("list_stack_resources")
        rows = (
            row for page in listing.paginate(StackName=self._stack) for row in page["StackResourceSummaries"]
        )
        return {row["LogicalResourceId"]: row["PhysicalResourceId"] for row in rows}


def describe_stack(stack: str) -> tuple[boto3.Session, dict[str, str]]:
    if not stack.strip():
        raise BadInput("--stack: the name is blank.")
    with aws_errors(f"Stack {stack} could not be read"):
        session = boto3.Session()
        described = session.client("cloudformation").describe_stacks(StackName=stack)["Stacks"][0]
    outputs = {output["OutputKey"]: output["OutputValue"] for output in described.get("Outputs", ())}
    if not {"ApiUrl", "KeysPath"} <= outputs.keys():
        raise BadInput(f"Stack {stack} is not a kyb stack, or has not finished deploying.")
    return session, outputs


@contextmanager
def aws_errors(what_failed: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        kind = BadInput if error.response["Error"]["Code"] == "ValidationError" else KybError
        raise kind(f"{what_failed}: {error.response['Error']['Message']}") from None
    except BotoCoreError as error:
        raise KybError(f"{what_failed}: {error}") from None
