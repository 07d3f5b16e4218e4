"""The console's sessions. A signed cookie cannot be recalled, so each has a row that can."""

import time
from typing import Any

from kyb.domain.value import digest
from kyb.storage import aws

FORMAT = 1
COLLEAGUE_DAYS = 90


def open_session(session_id: str, life_s: int, id_token: str | None) -> None:
    """The ID token, which some providers want back at sign-out, is too large for the cookie."""
    _write(session_id, int(time.time()) + life_s, id_token)


def close_session(session_id: str) -> None:
    _write(session_id, int(time.time()) - 3600, None)


def is_open(session_id: str) -> bool:
    row = _read(session_id)
    # DynamoDB goes on serving an expired row for up to two days.
    return bool(row) and int(row["expires_at"]["N"]) > time.time()


def id_token(session_id: str) -> str | None:
    row = _read(session_id)
    return str(row["id_token"]["S"]) if "id_token" in row else None


def note_colleague(name: str, works_cases: bool) -> None:
    expires_at = int(time.time()) + COLLEAGUE_DAYS * 86_400
    item: dict[str, Any] = _colleague_key(name) | {
        "expires_at": {"N": str(expires_at)},
        "works_cases": {"BOOL": works_cases},
    }
    aws.dynamodb().put_item(TableName=aws.resource("KYB_SHARED_TABLE"), Item=item)


def works_cases(name: str) -> bool | None:
    """As of their last sign-in. None if nobody has lately signed in by that name."""
    table = aws.resource("KYB_SHARED_TABLE")
    row = aws.dynamodb().get_item(TableName=table, Key=_colleague_key(name), ConsistentRead=True).get("Item")
    return row["works_cases"]["BOOL"] if row and int(row["expires_at"]["N"]) > time.time() else None


def signing_key() -> str:
    """Shared by every instance of the hosted console."""
    return aws.secrets_manager().get_secret_value(SecretId=aws.resource("KYB_SESSION_SECRET"))["SecretString"]


def _read(session_id: str) -> dict[str, Any]:
    table = aws.resource("KYB_SHARED_TABLE")
    return dict(
        aws.dynamodb().get_item(TableName=table, Key=_key(session_id), ConsistentRead=True).get("Item", {})
    )


def _write(session_id: str, expires_at: int, id_token: str | None) -> None:
    item = _key(session_id) | {"format": {"N": str(FORMAT)}, "expires_at": {"N": str(expires_at)}}
    if id_token:
        item["id_token"] = {"S": id_token}
    aws.dynamodb().put_item(TableName=aws.resource("KYB_SHARED_TABLE"), Item=item)


def _key(session_id: str) -> dict[str, dict[str, str]]:
    return {"pk": {"S": f"session#{session_id}"}}


def _colleague_key(name: str) -> dict[str, Any]:
    return {"pk": {"S": f"colleague#{digest(name.casefold())}"}}
