"""When each provider last answered, and how it last failed. All runs and probes write to one row."""

import time
from datetime import datetime

from kyb.domain.sources import SourceError
from kyb.domain.value import now
from kyb.storage import aws

FORMAT = 1
LIFE_S = 90 * 24 * 3600
RECENT_S = 60
PRECISION_S = 5
"""A success is not written if the row says as much already, to within this time."""


def note_success(provider: str, asker: str) -> None:
    """`asker` is a run's id, or stands for whatever else asked."""
    row = _read(provider)
    success, error = _outcomes(row)
    has_recovered = bool(error and success and error.at >= success)
    is_another = row.get("asker") != asker
    # The row speaks for the last asker and for one before it, so it knows of another for any run.
    times = ("succeeded_at", "served_other_at") if is_another else ("succeeded_at",)
    if not has_recovered and all(_is_within(row.get(field), PRECISION_S) for field in times):
        return
    earlier = {"served_other_at": row["succeeded_at"]} if is_another and success else {}
    _set(provider, succeeded_at=now().isoformat(), asker=asker, **earlier)


def note_error(provider: str, detail: str) -> None:
    """Anyone who may see the sources reads `detail`, so it names no company and no person."""
    _set(provider, last_error=SourceError(at=now(), detail=detail).model_dump_json())


def last_outcomes(provider: str) -> tuple[datetime | None, SourceError | None]:
    """The last success, and the last error."""
    return _outcomes(_read(provider))


def is_serving_others(provider: str, asker: str) -> bool:
    """Whether it has answered anyone else in about the last minute."""
    row = _read(provider)
    return _is_within(row.get("served_other_at" if row.get("asker") == asker else "succeeded_at"), RECENT_S)


def _outcomes(row: dict[str, str]) -> tuple[datetime | None, SourceError | None]:
    success, error = row.get("succeeded_at"), row.get("last_error")
    return (
        datetime.fromisoformat(success) if success else None,
        SourceError.model_validate_json(error) if error else None,
    )


def _is_within(moment: str | None, seconds: int) -> bool:
    return moment is not None and time.time() - datetime.fromisoformat(moment).timestamp() < seconds


def _key(provider: str) -> dict[str, dict[str, str]]:
    return {"pk": {"S": f"health#v{FORMAT}#{provider}"}}


def _read(provider: str) -> dict[str, str]:
    table = aws.resource("KYB_SHARED_TABLE")
    row = aws.dynamodb().get_item(TableName=table, Key=_key(provider), ConsistentRead=True).get("Item", {})
    return {field: value["S"] for field, value in row.items() if "S" in value}


def _set(provider: str, **texts: str) -> None:
    settings = ", ".join(f"{field} = :{field}" for field in texts)
    values = {f":{field}": {"S": text} for field, text in texts.items()}
    aws.dynamodb().update_item(
        TableName=aws.resource("KYB_SHARED_TABLE"),
        Key=_key(provider),
        UpdateExpression=f"SET {settings}, expires_at = :expiry",
        ExpressionAttributeValues=values | {":expiry": {"N": str(int(time.time() + LIFE_S))}},
    )
