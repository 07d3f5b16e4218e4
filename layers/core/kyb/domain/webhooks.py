"""An event as a signed webhook, by the Standard Webhooks specification."""

import base64
import hmac
import json
from datetime import datetime
from typing import Any

from kyb.domain.errors import BadSetting
from kyb.domain.value import digest

SHORTEST_KEY_BYTES = 24
# Each of these happens once, so a step that runs twice announces it under the same id.
_ONCE_ONLY = ("Run Finished", "Case Opened", "Case Closed")


def signing_keys(secrets: str | None) -> list[bytes]:
    """Several secrets, separated by spaces, are all used while a receiver changes from one to the next."""
    try:
        keys = [_decoded(secret) for secret in (secrets or "").split()]
    except ValueError:
        keys = []
    if not keys:
        raise BadSetting(
            "KYB_WEBHOOK_SECRET: webhooks need a secret, which is `whsec_` and then random bytes in base64, "
            "such as `openssl rand -base64 32` prints."
        )
    if (shortest := min(map(len, keys))) < SHORTEST_KEY_BYTES:
        raise BadSetting(
            f"KYB_WEBHOOK_SECRET: the secret has {shortest} bytes, and needs at least {SHORTEST_KEY_BYTES}. "
            "Make one with `openssl rand -base64 32`, and give it to your receiver too."
        )
    return keys


def signed_request(
    event: dict[str, Any], keys: list[bytes], sent_at: datetime
) -> tuple[dict[str, str], bytes]:
    """The headers and the body for an event from the bus."""
    kind, data = event["detail-type"], event["detail"]
    body = json.dumps({"type": kind, "timestamp": event["time"], "data": data}).encode()
    identity = json.dumps([kind, data], sort_keys=True) if kind in _ONCE_ONLY else event["id"]
    message_id, timestamp = f"msg_{digest(identity)[:32]}", str(int(sent_at.timestamp()))
    signed = f"{message_id}.{timestamp}.".encode() + body
    signatures = (base64.b64encode(hmac.digest(key, signed, "sha256")).decode() for key in keys)
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(f"v1,{signature}" for signature in signatures),
    }
    return headers, body


def _decoded(secret: str) -> bytes:
    text = secret.removeprefix("whsec_").rstrip("=")
    return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
