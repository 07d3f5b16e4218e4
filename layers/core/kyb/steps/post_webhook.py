"""Posts one event from the webhook's queue to the receiver."""

import json
import uuid
from typing import Any

import httpx

from kyb import __version__
from kyb.domain.errors import BadSetting
from kyb.domain.sources import Probe
from kyb.domain.value import now
from kyb.domain.webhooks import signed_request, signing_keys
from kyb.settings import load_settings
from kyb.sources.http import shared_client
from kyb.steps.metrics import count
from kyb.steps.telemetry import logger, report_failure
from kyb.storage import aws
from kyb.storage.keys import read_key

# The last wait repeats until the queue's `maxReceiveCount` is reached, after about three days.
RETRY_WAITS_S = (5, 15, 60, 300, 1800, 7200, 18_000, 36_000)
_TIMEOUT = httpx.Timeout(15, connect=4)


def post_webhook(record: dict[str, Any]) -> bool:
    """Whether the queue is done with the message. If not, it comes back after its wait."""
    try:
        status = _post(json.loads(record["body"]))
    except BadSetting as error:
        # No wait mends a setting, and a dead letter raises the alarm now and not in three days.
        report_failure(error)
        return _give_up(record)
    if status and httpx.codes.is_success(status):
        return True
    logger().warning("A webhook was not delivered", status=status, message_id=record["messageId"])
    count(WebhookFailed=1)
    if status == httpx.codes.GONE:
        return _give_up(record)
    tries = int(record["attributes"]["ApproximateReceiveCount"])
    aws.sqs().change_message_visibility(
        QueueUrl=aws.resource("KYB_WEBHOOK_QUEUE"),
        ReceiptHandle=record["receiptHandle"],
        VisibilityTimeout=RETRY_WAITS_S[min(tries, len(RETRY_WAITS_S)) - 1],
    )
    return False


def probe_webhook() -> Probe:
    """Posts a signed event that says nothing, once."""
    if load_settings().webhook_url is None:
        return Probe(ok=True, detail="No webhook is set.")
    try:
        status = _post(
            {"id": uuid.uuid4().hex, "time": now().isoformat(), "detail-type": "Test", "detail": {}}
        )
    except BadSetting as error:
        return Probe(ok=False, detail=str(error))
    if status is None:
        return Probe(ok=False, detail="The receiver did not answer. Check the webhook's address.")
    if httpx.codes.is_success(status):
        return Probe(ok=True, detail="The receiver took a signed `Test` event.")
    return Probe(ok=False, detail=f"The receiver answered {status}. Check that it has the same secret.")


def _give_up(record: dict[str, Any]) -> bool:
    aws.sqs().send_message(QueueUrl=aws.resource("KYB_WEBHOOK_DEAD_LETTERS"), MessageBody=record["body"])
    return True


def _post(event: dict[str, Any]) -> int | None:
    """The receiver's status, or None if it gave none. No redirect is followed, and no body is read."""
    url = load_settings().webhook_url
    if url is None:
        raise BadSetting("KYB_WEBHOOK_URL is not set.")
    headers, body = signed_request(event, signing_keys(read_key("webhook")), now())
    headers["user-agent"] = f"kyb-research/{__version__}"
    try:
        with shared_client().stream("POST", url, headers=headers, content=body, timeout=_TIMEOUT) as reply:
            return reply.status_code
    except (httpx.HTTPError, httpx.InvalidURL):
        return None
