"""An AWS call that has no stand-in goes to moto, which keeps what it stores in this process's memory."""

import threading
from functools import cache
from typing import Any

import botocore.session
from botocore.awsrequest import AWSPreparedRequest, AWSResponse
from botocore.config import Config
from moto.core.botocore_stubber import BotocoreStubber, MockRawResponse

from kyb_local.calls import Call
from kyb_local.interception import send
from kyb_local.intrinsics import REGION

# moto's services are not safe across threads, and one may call another.
_answering = threading.RLock()


def ask_moto(call: Call) -> Any:
    with _answering:
        return send(_client(call.service), call.operation, call.params)


@cache
def _client(service: str) -> Any:
    once = Config(retries={"total_max_attempts": 1})
    client = botocore.session.Session().create_client(service, REGION, config=once)
    client.meta.events.register("before-send", _answer)  # type: ignore[arg-type]
    return client


def _answer(request: AWSPreparedRequest, **_: Any) -> AWSResponse:
    """Always answers, since botocore would otherwise send the request to AWS."""
    status, headers, body = BotocoreStubber().process_request(request) or (501, {}, "")
    return AWSResponse(request.url, status, headers, MockRawResponse(body))  # type: ignore[arg-type]
