"""The console's sessions. A signed cookie cannot be recalled, so each has a row that can."""

import time

from kyb.storage import aws

FORMAT = 1


def open_session(session_id: str, life_s: int) -> None:
    _expire_at(session_id, int(time.time()) + life_s)


def close_session(session_id: str) -> None:
    _expire_at(session_id, int(time.time()) - 3600)


def is_open(session_id: str) -> bool:
    reply = aws.dynamodb().get_item(
        TableName=aws.resource("KYB_SHARED_TABLE"), Key=_key(session_id), ConsistentRead=True
    )
    # DynamoDB goes on serving an expired row for up to two days.
    return "Item" in reply and int(reply["Item"]["expires_at"]["N"]) > time.time()


def signing_key() -> str:
    """Shared by every instance of the hosted console."""
    return aws.secrets_manager().get_secret_value(SecretId=aws.resource("KYB_SESSION_SECRET"))["SecretString"]


def _expire_at(session_id: str, moment: int) -> None:
    item = _key(session_id) | {"format": {"N": str(FORMAT)}, "expires_at": {"N": str(moment)}}
    aws.dynamodb().put_item(TableName=aws.resource("KYB_SHARED_TABLE"), Item=item)


def _key(session_id: str) -> dict[str, dict[str, str]]:
    return {"pk": {"S": f"session#{session_id}"}}
