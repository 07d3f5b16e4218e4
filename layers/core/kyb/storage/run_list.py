"""The list of runs, which has a summary row for each, and the index of what is unfinished."""

import contextlib
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any, Literal

from kyb.domain.run.result import Result, Run, RunSummary
from kyb.domain.value import digest
from kyb.storage import aws
from kyb.storage.documents import RUN
from kyb.storage.folder import Folder, attributes, check_format, position, read_row

# An index keyed on one value would put every write on one partition.
SHARDS = ("0", "1", "2", "3")
_ENTRIES = "entries"
_HASH_KEYS = {"by_time": "shard", "unfinished": "open_shard", "by_reference": "reference_key"}


def open_run(run: Run) -> Run:
    """Stores the run and puts it in the sweep's sight, in one write. Returns the run that stands."""
    listed_at = position(run.created_at, run.run_id)
    return Folder(run.run_id).put(RUN, run, open_shard=_shard(run), listed_at=listed_at)


def add(run: Run) -> None:
    request = run.request
    summary = RunSummary(
        run_id=run.run_id,
        created_at=run.created_at,
        name=request.name,
        country=request.country,
        number=request.number,
        reference=request.reference,
        status="running",
    )
    fields = {
        "body": summary.model_dump_json(),
        "listed_at": position(run.created_at, run.run_id),
        "shard": _shard(run),
        **({"reference_key": digest(request.reference)} if request.reference else {}),
    }
    client = aws.dynamodb()
    with contextlib.suppress(client.exceptions.ConditionalCheckFailedException):
        client.put_item(
            TableName=aws.resource("KYB_RUNS_TABLE"),
            Item=_key(run.run_id) | attributes(fields),
            ConditionExpression="attribute_not_exists(pk)",
        )


def show_result(result: Result) -> None:
    subject, assessment = result.company or result.request, result.assessment
    summary = RunSummary(
        run_id=result.run_id,
        created_at=result.created_at,
        name=result.request.name,
        country=subject.country,
        number=subject.number,
        reference=result.request.reference,
        status=result.status,
        outcome=assessment.outcome,
        risk=assessment.risk,
        review_required=assessment.review_required,
        reasons=tuple(dict.fromkeys(reason.code for reason in assessment.reasons)),
    )
    note(result.run_id, "body", summary.model_dump_json())


def note(run_id: str, field: Literal["body", "decision", "next_run_id"], text: str) -> None:
    aws.dynamodb().update_item(
        TableName=aws.resource("KYB_RUNS_TABLE"),
        Key=_key(run_id),
        UpdateExpression="SET #field = :text",
        ExpressionAttributeNames={"#field": field},
        ExpressionAttributeValues={":text": {"S": text}},
    )


def close(run_id: str) -> None:
    out_of_sight(Folder(run_id).row_key(RUN))


def in_sight_of_sweep(made_at: datetime) -> dict[str, str]:
    """The index keys for a timeline's entry whose consequences are not all written yet."""
    return {"open_shard": _ENTRIES, "listed_at": position(made_at)}


def out_of_sight(row_key: dict[str, Any]) -> None:
    table = aws.resource("KYB_RUNS_TABLE")
    aws.dynamodb().update_item(TableName=table, Key=row_key, UpdateExpression="REMOVE open_shard")


def unfinished_entries(before: datetime) -> Iterator[tuple[str, int]]:
    """Each one's customer and number."""
    items = _older("unfinished", _ENTRIES, position(before), 100)
    return ((item["pk"]["S"], int(item["sk"]["S"].split("#")[1])) for item in items)


def summary_of(run_id: str) -> RunSummary | None:
    item = read_row(_key(run_id))
    return _summary(item) if item else None


def is_open(run_id: str) -> bool:
    return "open_shard" in read_row(Folder(run_id).row_key(RUN))


def newest(limit: int, *, before: str | None = None, reference: str | None = None) -> list[RunSummary]:
    index, keys = ("by_reference", (digest(reference),)) if reference else ("by_time", SHARDS)
    rows = [
        _summary(item) for key in keys for item in islice(_older(index, key, before or "~", limit), limit)
    ]
    return sorted(rows, key=lambda row: position(row.created_at, row.run_id), reverse=True)[:limit]


def open_since(moment: datetime) -> Iterator[str]:
    """The ids of runs that were accepted before the moment and have not been closed."""
    return (
        item["pk"]["S"] for shard in SHARDS for item in _older("unfinished", shard, position(moment), 100)
    )


def _older(index: str, key: str, before: str, page_size: int) -> Iterator[dict[str, Any]]:
    return aws.query(
        TableName=aws.resource("KYB_RUNS_TABLE"),
        IndexName=index,
        KeyConditionExpression="#hash = :key AND listed_at < :before",
        ExpressionAttributeNames={"#hash": _HASH_KEYS[index]},
        ExpressionAttributeValues={":key": {"S": key}, ":before": {"S": before}},
        ScanIndexForward=False,
        Limit=page_size,
    )


def _shard(run: Run) -> str:
    return SHARDS[int(digest(run.run_id), 16) % len(SHARDS)]


def _key(run_id: str) -> dict[str, Any]:
    return {"pk": {"S": run_id}, "sk": {"S": "summary#"}}


def _summary(item: dict[str, Any]) -> RunSummary:
    check_format(item)
    noted: dict[str, str] = {
        field: item[field]["S"] for field in ("decision", "next_run_id") if field in item
    }
    return RunSummary.model_validate_json(item["body"]["S"]).model_copy(update=noted)
