"""When each provider last answered, and how it last failed. All runs and probes write to one row."""

import time
from datetime import datetime

from kyb.domain.sources import SourceError
from kyb.domain.value import now
from kyb.storage import aws

FORMAT = 1
LIFE_S = 90 * 24 * 3600


def note_success(provider: str) -> None:
    _set(provider, "succeeded_at", now().isoformat())


def note_error(provider: str, detail: str) -> None:
    """Anyone who may see the sources reads `detail`, so it names no company and no person."""
    _set(provider, "last_error", SourceError(at=now(), detail=detail).model_dump_json())


def last_outcomes(provider: str) -> tuple[datetime | None, SourceError | None]:
    """The last success, and the last error."""
    table = aws.resource("KYB_SHARED_TABLE")
    row = aws.dynamodb().get_item(TableName=table, Key=_key(provider), ConsistentRead=True).get("Item", {})
    success, error = row.get("succeeded_at"), row.get("last_error")
    return (
        datetime.fromisoformat(success["S"]) if success else None,
        SourceError.model_validate_json(error["S"]) if error else None,
    )


def _key(provider: str) -> dict[str, dict[str, str]]:
    return {"pk": {"S": f"health#v{FORMAT}#{provider}"}}


def _set(provider: str, field: str, text: str) -> None:
    aws.dynamodb().update_item(
        TableName=aws.resource("KYB_SHARED_TABLE"),
        Key=_key(provider),
        UpdateExpression=f"SET {field} = :text, expires_at = :expiry",
        ExpressionAttributeValues={":text": {"S": text}, ":expiry": {"N": str(int(time.time() + LIFE_S))}},
    )
