"""What concurrent runs share: cached replies, rate limits and counters. Every row expires."""

import base64
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from kyb.domain.run.logs import ProviderCall
from kyb.settings import RateLimit
from kyb.storage import aws

CACHE_LIFE_S = 24 * 3600
MAX_CACHED_BYTES = 350_000
KEY_NAMES_LIFE_S = 3600
# The state machine's longest pause before it tries a step again.
WAIT_LIFE_S = 30
# A window is counted in this many slots. Summing one slot more than a window holds keeps the limit over
# any span of that length, wherever the provider starts its own clock.
SLOTS = 10


def cached_reply(provider: str, fingerprint: str) -> ProviderCall | None:
    """A question has one row, whatever the source's address, so that an erasure knows where to look."""
    row = _read(f"reply#{fingerprint}")
    return _reply(row) if row and row["provider"]["S"] == provider else None


def forget_reply(fingerprint: str) -> None:
    key = {"pk": {"S": f"reply#{fingerprint}"}}
    aws.dynamodb().delete_item(TableName=aws.resource("KYB_SHARED_TABLE"), Key=key)


def drop_released_replies(after: str) -> str | None:
    """Empties one page of the rows that earlier releases cached under other keys. Says where to go on."""
    start: dict[str, Any] = {"ExclusiveStartKey": {"pk": {"S": after}}} if after else {}
    page = aws.dynamodb().scan(TableName=aws.resource("KYB_SHARED_TABLE"), **start)
    for row in page["Items"]:
        if row["pk"]["S"].startswith("cache#"):
            _write(row["pk"]["S"], -1)
    return page["LastEvaluatedKey"]["pk"]["S"] if "LastEvaluatedKey" in page else None


def _reply(row: dict[str, Any]) -> ProviderCall:
    if "packed" in row:
        return ProviderCall.model_validate_json(zlib.decompress(base64.b64decode(row["packed"]["S"])))
    return ProviderCall.model_validate_json(row["body"]["S"])


def cache_reply(provider: str, call: ProviderCall) -> None:
    key, body = f"reply#{call.fingerprint}", call.model_dump_json()
    if len(body.encode()) <= MAX_CACHED_BYTES:
        _write(key, CACHE_LIFE_S, provider={"S": provider}, body={"S": body})
        return
    # The SEC's list of companies, which every American name needs, fits a row only when compressed.
    packed = base64.b64encode(zlib.compress(body.encode())).decode()
    if len(packed) <= MAX_CACHED_BYTES:
        _write(key, CACHE_LIFE_S, provider={"S": provider}, packed={"S": packed})


def pause(provider: str, seconds: float) -> None:
    """Holds back every run, after the provider said how long to wait."""
    _write(f"pause#{provider}", seconds)


def is_paused(provider: str) -> bool:
    return bool(_read(f"pause#{provider}"))


def note_wait(run_id: str, source: str) -> None:
    _write(f"wait#{run_id}", WAIT_LIFE_S, source={"S": source})


def waited_for(run_id: str) -> str | None:
    """The source whose rate limit held the run back a moment ago."""
    row = _read(f"wait#{run_id}")
    return str(row["source"]["S"]) if row else None


class KeyNames(NamedTuple):
    names: frozenset[str]
    listed_at: float


def note_key_names(names: frozenset[str]) -> None:
    _write("key-names", KEY_NAMES_LIFE_S, names={"S": " ".join(names)}, listed_at={"N": f"{time.time():f}"})


def key_names() -> KeyNames | None:
    row = _read("key-names")
    return KeyNames(frozenset(row["names"]["S"].split()), float(row["listed_at"]["N"])) if row else None


def take_call(provider: str, limit: RateLimit) -> bool:
    """Counts one call against the limit, unless that would exceed it."""
    key, slot = f"limit#{provider}#{limit.window_s}", int(time.time() * SLOTS / limit.window_s)
    # Of an expired row too, so that its spent slots are removed when it comes back into use.
    counts = {int(name[1:]): int(value["N"]) for name, value in _row(key).items() if name[1:].isdigit()}
    room = limit.calls - sum(count for at, count in counts.items() if at != slot and at >= slot - SLOTS)
    spent = [f"s{at}" for at in counts if at < slot - SLOTS]
    return room > 0 and _add(key, f"s{slot}", 1, below=room, life_s=2 * limit.window_s, remove=spent)


@contextmanager
def claim(name: str, life_s: float) -> Iterator[bool]:
    """True for one claimant only, until the claim lapses or its holder raises."""
    client, key = aws.dynamodb(), f"claim#{name}"
    try:
        client.put_item(
            TableName=aws.resource("KYB_SHARED_TABLE"),
            Item={"pk": {"S": key}, "expires_at": _expiry(life_s)},
            ConditionExpression="attribute_not_exists(pk) OR expires_at <= :now",
            ExpressionAttributeValues={":now": {"N": str(int(time.time()))}},
        )
        ours = True
    except client.exceptions.ConditionalCheckFailedException:
        ours = False
    try:
        yield ours
    except BaseException:
        if ours:
            _write(key, -1)
        raise


@contextmanager
def seat(provider: str, seats: int, life_s: float) -> Iterator[bool]:
    """True for so many holders at once. A seat is given up at the end, or lapses if its holder dies."""
    for number in range(seats):
        name = f"seat#{provider}#{number}"
        with claim(name, life_s) as ours:
            if ours:
                yield True
                _write(f"claim#{name}", -1)
                return
    yield False


def add_to_counter(name: str, amount: int, *, below: int | None = None) -> bool:
    """Adds, unless the counter has already reached `below`. A counter lasts two days."""
    return _add(f"counter#{name}", "tally", amount, below=below, life_s=2 * 24 * 3600, remove=[])


def read_counter(name: str) -> int:
    row = _read(f"counter#{name}")
    return int(row["tally"]["N"]) if row else 0


def _add(key: str, field: str, amount: int, *, below: int | None, life_s: int, remove: list[str]) -> bool:
    client = aws.dynamodb()
    values = {":amount": {"N": str(amount)}, ":expiry": _expiry(life_s)}
    condition: dict[str, Any] = {}
    if below is not None:
        values[":below"] = {"N": str(below)}
        condition["ConditionExpression"] = f"attribute_not_exists({field}) OR {field} < :below"
    removal = f" REMOVE {', '.join(remove)}" if remove else ""
    try:
        client.update_item(
            TableName=aws.resource("KYB_SHARED_TABLE"),
            Key={"pk": {"S": key}},
            UpdateExpression=f"SET expires_at = :expiry ADD {field} :amount{removal}",
            ExpressionAttributeValues=values,
            **condition,
        )
    except client.exceptions.ConditionalCheckFailedException:
        return False
    return True


def _row(key: str) -> dict[str, Any]:
    reply = aws.dynamodb().get_item(
        TableName=aws.resource("KYB_SHARED_TABLE"), Key={"pk": {"S": key}}, ConsistentRead=True
    )
    return reply.get("Item", {})


def _read(key: str) -> dict[str, Any]:
    row = _row(key)
    # DynamoDB goes on serving an expired row for up to two days.
    return row if row and int(row["expires_at"]["N"]) > time.time() else {}


def _write(key: str, life_s: float, **fields: dict[str, str]) -> None:
    item: dict[str, Any] = {"pk": {"S": key}, "expires_at": _expiry(life_s), **fields}
    aws.dynamodb().put_item(TableName=aws.resource("KYB_SHARED_TABLE"), Item=item)


def _expiry(life_s: float) -> dict[str, str]:
    return {"N": str(int(time.time() + life_s) + 1)}
