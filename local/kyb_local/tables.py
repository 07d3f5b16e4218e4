"""DynamoDB: SQLite holds the items, and moto evaluates each call on the few that it touches."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from botocore import xform_name
from botocore.exceptions import ClientError
from moto.core.exceptions import JsonRESTError
from moto.dynamodb.models import DynamoDBBackend
from moto.dynamodb.models.dynamo_type import DynamoType, Item
from moto.dynamodb.models.table import Table
from moto.dynamodb.models.utilities import dynamo_to_dict
from moto.dynamodb.responses import DynamoHandler

from kyb_local.calls import Call, aws_error
from kyb_local.database import Database, ask_for_scrub
from kyb_local.intrinsics import ACCOUNT, REGION
from kyb_local.moto_patches import release_memory
from kyb_local.rows import StoredRows

PAGED = ("Query", "Scan")
WRITES = ("PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem")
OPERATIONS = ("GetItem", "BatchGetItem", *PAGED, *WRITES)
MOST_BATCHED_WRITES = 25
MOST_TRANSACTED_WRITES = 100
# Only an erasure deletes from this table.
RUNS_TABLE = "RunsTable"


class Tables:
    def __init__(self, database: Database, definitions: dict[str, dict[str, Any]]) -> None:
        self._database = database
        self._moto = _OwnTablesHandler()
        self._rows = {name: StoredRows(name, definition) for name, definition in definitions.items()}
        with database.writing() as db:
            for name, definition in definitions.items():
                self._rows[name].create(db)
                self._moto.dynamodb_backend.create_table(
                    name,
                    schema=definition["KeySchema"],
                    attr=definition["AttributeDefinitions"],
                    global_indexes=definition.get("GlobalSecondaryIndexes", []),
                    billing_mode=definition["BillingMode"],
                    **dict.fromkeys(_UNUSED_TABLE_OPTIONS),  # type: ignore[arg-type]
                )

    def serve(self, operation: str, params: dict[str, Any]) -> dict[str, Any]:
        with self._database.writing() if operation in WRITES else self._database.reading() as db:
            return self._serve(db, operation, params)

    def transact(self, writes: list[Call]) -> dict[str, Any]:
        """All of them or none."""
        if len(writes) > MOST_TRANSACTED_WRITES:
            raise aws_error("ValidationException", "Too many items in the transaction")
        try:
            with self._database.writing() as db:
                for write in writes:
                    self._serve(db, write.operation, write.params)
        except ClientError as error:
            if error.response["Error"]["Code"] != "ConditionalCheckFailedException":
                raise
            cancelled = aws_error("TransactionCanceledException", "A condition failed")
            cancelled.response["CancellationReasons"] = [{"Code": "ConditionalCheckFailed"}]
            raise cancelled from None
        return {}

    def _serve(self, db: sqlite3.Connection, operation: str, params: dict[str, Any]) -> dict[str, Any]:
        try:
            if operation in PAGED:
                return self._page(db, operation, params)
            return self._by_key(db, operation, params)
        except JsonRESTError as error:
            raise aws_error(error.error_type.rpartition("#")[2], error.message) from None
        finally:
            for name in self._rows:
                self._table(name).items.clear()
            release_memory()

    def _by_key(self, db: sqlite3.Connection, operation: str, params: dict[str, Any]) -> dict[str, Any]:
        touched = list(_keys(params))
        if operation == "BatchWriteItem" and len(touched) > MOST_BATCHED_WRITES:
            raise aws_error("ValidationException", "Too many items requested for the BatchWriteItem call")
        for name, key in touched:
            table = self._table(name)
            if item := self._rows[name].get(db, key):
                _load(table, item)
        reply = self._evaluate(operation, params)
        if operation not in WRITES:
            return reply
        for name, key in touched:
            self._rows[name].delete(db, key)
        kept = [(name, item) for name in self._rows for item in self._table(name).all_items()]
        for name, survivor in kept:
            self._rows[name].insert(db, dynamo_to_dict(survivor.attrs))
        if len(kept) < len(touched) and RUNS_TABLE in dict(touched):
            ask_for_scrub(db)
        return reply

    def _page(self, db: sqlite3.Connection, operation: str, params: dict[str, Any]) -> dict[str, Any]:
        unpaged = {
            name: value for name, value in params.items() if name not in ("Limit", "ExclusiveStartKey")
        }
        # On no items, this only checks the call.
        reply = self._evaluate(operation, unpaged)
        rows = self._rows[params["TableName"]]
        items, last_key = rows.page(db, params)
        if params.keys() & {"FilterExpression", "ProjectionExpression", "Select", "Segment"}:
            for item in items:
                _load(self._table(params["TableName"]), item)
            reply = self._evaluate(operation, unpaged)
        else:
            # moto would copy each item several times over, only to return them all.
            found = rows.projected(params.get("IndexName"), items)
            reply |= {"Items": found, "Count": len(found), "ScannedCount": len(found)}
        if last_key:
            reply["LastEvaluatedKey"] = last_key
        return reply

    def _evaluate(self, operation: str, params: dict[str, Any]) -> dict[str, Any]:
        self._moto.body = params
        reply: dict[str, Any] = dynamo_to_dict(getattr(self._moto, xform_name(operation))().result)
        return reply

    def _table(self, name: str) -> Table:
        return self._moto.dynamodb_backend.get_table(name)


def _keys(params: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The table and the key of each item that a call names."""
    if "RequestItems" not in params:
        yield params["TableName"], params.get("Key") or params["Item"]
        return
    for table, requests in params["RequestItems"].items():
        if isinstance(requests, dict):
            yield from ((table, key) for key in requests["Keys"])
            continue
        for request in requests:
            put = request.get("PutRequest")
            yield table, put["Item"] if put else request["DeleteRequest"]["Key"]


_UNUSED_TABLE_OPTIONS = (
    "throughput",
    "indexes",
    "streams",
    "sse_specification",
    "tags",
    "deletion_protection_enabled",
    "warm_throughput",
)


class _OwnTablesHandler(DynamoHandler):
    """With tables of its own, not those that moto shares across the process."""

    def __init__(self) -> None:
        super().__init__()
        self._backend = DynamoDBBackend(REGION, ACCOUNT)

    @property
    def dynamodb_backend(self) -> DynamoDBBackend:
        return self._backend


def _load(table: Table, attributes: dict[str, Any]) -> None:
    hash_key = DynamoType(attributes[table.hash_key_attr])
    if table.range_key_attr:
        range_key = DynamoType(attributes[table.range_key_attr])
        table.items[hash_key][range_key] = Item(hash_key, range_key, attributes)
    else:
        table.items[hash_key] = Item(hash_key, None, attributes)  # type: ignore[assignment]
