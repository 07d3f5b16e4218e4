"""The customers table. Every row in it follows from a timeline, and can be written again from there."""

import contextlib
import heapq
from collections.abc import Iterable, Iterator
from typing import Any

from kyb.storage import aws, blobs
from kyb.storage.folder import attributes, check_format

Row = dict[str, str]
PAGE_ROWS = 200
# An item holds 400 kB. A larger body lies in the bucket, and each read of its row must fetch it.
INLINE_BYTES = 200_000


def put(pk: str, sk: str, last_entry: int, **fields: str) -> None:
    """Leaves a row that follows from a later entry as it is."""
    client, version = aws.dynamodb(), {"N": str(last_entry)}
    if len(body := fields.get("body", "").encode()) > INLINE_BYTES:
        # Under the customer's own prefix, which an erasure empties.
        del fields["body"]
        fields["blob"] = blobs.store(pk, body, "json")
    with contextlib.suppress(client.exceptions.ConditionalCheckFailedException):
        client.put_item(
            TableName=aws.resource("KYB_CUSTOMERS_TABLE"),
            Item=attributes({"pk": pk, "sk": sk, **fields}) | {"last_entry": version},
            ConditionExpression="attribute_not_exists(pk) OR last_entry <= :version",
            ExpressionAttributeValues={":version": version},
        )


def overwrite(pk: str, sk: str) -> None:
    """Leaves an empty row. Only an erasure may delete one."""
    item = attributes({"pk": pk, "sk": sk})
    aws.dynamodb().put_item(TableName=aws.resource("KYB_CUSTOMERS_TABLE"), Item=item)


def get(pk: str, sk: str) -> Row | None:
    reply = aws.dynamodb().get_item(
        TableName=aws.resource("KYB_CUSTOMERS_TABLE"),
        Key={"pk": {"S": pk}, "sk": {"S": sk}},
        ConsistentRead=True,
    )
    return _row(reply["Item"]) if "Item" in reply else None


def under(pk: str, first: str = " ", last: str = "~", page: int = PAGE_ROWS) -> Iterator[Row]:
    """A partition's rows whose sort keys lie between the two, both included."""
    return _query(("pk", pk), ("sk", first, last), page, ConsistentRead=True)


def listed(listings: Iterable[str], after: str = "", last: str = "~", page: int = PAGE_ROWS) -> Iterator[Row]:
    """The rows of these listings in one order of `place`. The index can lag by a moment."""
    # No place holds a space, so this is the first string after `after`.
    places = ("place", f"{after} ", last)
    each = (_query(("listing", listing), places, page, IndexName="listings") for listing in listings)
    return heapq.merge(*each, key=lambda row: row["place"])


def _query(key: tuple[str, str], span: tuple[str, str, str], page: int, **options: Any) -> Iterator[Row]:
    (hash_name, value), (range_name, first, last) = key, span
    if first > last:
        return iter(())
    items = aws.query(
        TableName=aws.resource("KYB_CUSTOMERS_TABLE"),
        KeyConditionExpression=f"{hash_name} = :key AND {range_name} BETWEEN :first AND :last",
        ExpressionAttributeValues={":key": {"S": value}, ":first": {"S": first}, ":last": {"S": last}},
        Limit=page,
        **options,
    )
    return map(_row, items)


def _row(item: dict[str, Any]) -> Row:
    check_format(item)
    row: Row = {name: value.get("S", value.get("N")) for name, value in item.items()}
    if "blob" in row:
        row["body"] = blobs.read(row["blob"]).decode()
    return row
