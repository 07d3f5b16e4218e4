"""When each provider last answered, and how it last failed. All runs and probes write to one row."""

import time
from datetime import datetime

from kyb.domain.sources import SourceError
from kyb.domain.value import now
from kyb.storage import aws, shared

FORMAT = 1
LIFE_S = 90 * 24 * 3600
RECENT_S = 60


def note_success(provider: str) -> None:
    shared.count_event(_key(provider), RECENT_S, life_s=LIFE_S, succeeded_at=now().isoformat())


def recent_answers(provider: str) -> int:
    """How many questions the provider has answered, for any run, in about the last minute."""
    return shared.recent_events(_key(provider), RECENT_S)


def note_error(provider: str, detail: str) -> None:
    """Anyone who may see the sources reads `detail`, so it names no company and no person."""
    error = SourceError(at=now(), detail=detail).model_dump_json()
    aws.dynamodb().update_item(
        TableName=aws.resource("KYB_SHARED_TABLE"),
        Key={"pk": {"S": _key(provider)}},
        UpdateExpression="SET last_error = :error, expires_at = :expiry",
        ExpressionAttributeValues={":error": {"S": error}, ":expiry": {"N": str(int(time.time() + LIFE_S))}},
    )


def last_outcomes(provider: str) -> tuple[datetime | None, SourceError | None]:
    """The last success, and the last error."""
    table, key = aws.resource("KYB_SHARED_TABLE"), {"pk": {"S": _key(provider)}}
    row = aws.dynamodb().get_item(TableName=table, Key=key, ConsistentRead=True).get("Item", {})
    success, error = row.get("succeeded_at"), row.get("last_error")
    return (
        datetime.fromisoformat(success["S"]) if success else None,
        SourceError.model_validate_json(error["S"]) if error else None,
    )


def _key(provider: str) -> str:
    return f"health#v{FORMAT}#{provider}"
