import base64
import json
from unittest.mock import patch

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from kyb.domain.errors import BadSetting
from kyb.domain.value import now
from kyb.domain.webhooks import signed_request, signing_keys
from kyb.settings import load_settings
from kyb.storage import events
from kyb_local.bus import new_event
from tests.support.receiver import NEXT_SECRET, SECRET, verified

CHECK = ("check", "Larkmere Bakery Ltd", "--country", "GB", "--json")


def test_a_command_delivers_signed_events_before_it_exits_and_stores_no_secret(kyb, receiver, tmp_path):
    result = kyb(*CHECK).json
    [finished] = [event for event in verified(receiver) if event["type"] == "Run Finished"]
    assert (list(finished), finished["data"]["run_id"]) == (["type", "timestamp", "data"], result["run_id"])
    assert {path for path, _, _ in receiver.posts} == {"/hooks/"}
    assert not [body for _, _, body in receiver.posts if b"larkmere" in body.lower()]
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert SECRET.removeprefix("whsec_").encode() not in stored


def test_a_dead_receiver_fails_no_command_and_a_later_one_delivers_the_same_events_once(kyb, receiver):
    receiver.status = None
    checked = kyb(*CHECK)
    assert (checked.code, "has not taken" in checked.err) == (0, True)
    refused = {headers["webhook-id"] for _, headers, _ in receiver.posts}
    receiver.status, receiver.posts = 200, []
    assert [kyb("runs").err for _ in range(2)] == ["", ""]
    assert sorted(headers["webhook-id"] for _, headers, _ in receiver.posts) == sorted(refused)
    assert "Run Finished" in [event["type"] for event in verified(receiver)]


@pytest.mark.parametrize(("status", "tries"), [(500, 14), (302, 14), (410, 1)])
def test_an_event_that_is_given_up_is_kept_and_can_be_sent_again(stack, receiver, status, tries):
    receiver.status, stack.workflow.retry_scale = status, 0
    stack.configure(receiver.environment)
    events.emit("Decision Recorded", {"run_id": "r-1"})
    stack.poller.drain(60)
    assert ([path for path, _, _ in receiver.posts], stack.queues.lengths()) == (
        ["/hooks/"] * tries,
        {"WebhookDeadLetters": 1},
    )
    receiver.status = 200
    stack.queues.move("WebhookDeadLetters", "WebhookQueue")
    stack.poller.drain(60)
    assert (verified(receiver)[-1]["data"], stack.queues.lengths()) == ({"run_id": "r-1"}, {})


def test_the_resend_command_empties_the_dead_letters(kyb, receiver):
    receiver.status = 410
    assert "kyb webhooks resend" in kyb(*CHECK).err
    given_up = len(receiver.posts)
    receiver.status = 200
    resent = kyb("webhooks", "resend")
    assert (resent.err, resent.out.split()[-1], len(receiver.posts)) == ("", str(given_up), 2 * given_up)


def test_without_an_address_nothing_is_queued(stack):
    events.emit("Decision Recorded", {"run_id": "r-1"})
    assert stack.queues.lengths() == {}


def test_either_secret_verifies_during_a_change_and_an_altered_body_does_not():
    event = new_event("kyb", "Run Finished", {"run_id": "r-1", "reference": "Żółć"})
    headers, body = signed_request(event, signing_keys(f"{SECRET} {NEXT_SECRET.rstrip('=')}"), now())
    assert (
        Webhook(SECRET).verify(body, headers)
        == Webhook(NEXT_SECRET).verify(body, headers)
        == json.loads(body)
    )
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(body.replace(b"r-1", b"r-2"), headers)


@pytest.mark.parametrize(("kind", "ids"), [("Run Finished", 1), ("Decision Recorded", 2)])
def test_only_what_happens_once_keeps_its_id_when_it_is_announced_twice(kind, ids):
    sent = [signed_request(new_event("kyb", kind, {"run_id": "r-1"}), [b"key"], now()) for _ in range(2)]
    assert len({headers["webhook-id"] for headers, _ in sent}) == ids


@pytest.mark.parametrize("secret", [None, "", "whsec_", "whsec_c2hvcnQ=", "not base64, plainly!"])
def test_a_secret_that_cannot_sign_is_refused(secret):
    with pytest.raises(BadSetting, match="KYB_WEBHOOK_SECRET"):
        signing_keys(secret)


@pytest.mark.parametrize(
    "url", ["http://example.com/h", "http://127.0.0.1.example.com/", "https://a:b@example.com", "x"]
)
def test_an_address_must_be_https_off_loopback(url):
    with pytest.raises(BadSetting, match="KYB_WEBHOOK_URL"):
        load_settings({"KYB_WEBHOOK_URL": url})


def secret_of(size):
    return f"whsec_{base64.b64encode(b'k' * size).decode()}"


def test_every_secret_needs_24_bytes():
    assert signing_keys(secret_of(24)) == [b"k" * 24]
    with pytest.raises(BadSetting, match="has 23 bytes, and needs at least 24"):
        signing_keys(f"{SECRET} {secret_of(23)}")


def test_a_stack_with_a_short_secret_keeps_the_event_where_the_alarm_sees_it(stack, receiver):
    stack.configure(receiver.environment | {"KYB_WEBHOOK_SECRET": secret_of(16)})
    with patch("kyb.steps.telemetry.logger") as logger:
        events.emit("Decision Recorded", {"run_id": "r-1"})
        stack.poller.drain(60)
    assert (receiver.posts, stack.queues.lengths()) == ([], {"WebhookDeadLetters": 1})
    [logged] = logger().error.call_args_list
    assert "has 16 bytes" in logged.kwargs["cause"]
