"""DynamoDB: SQLite holds the items and finds them by their keys. moto evaluates all else."""

import sqlite3
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from botocore.exceptions import ClientError

from kyb_local.calls import Call, aws_error
from kyb_local.database import Database, ask_for_scrub
from kyb_local.late_import import importing_moto
from kyb_local.rows import StoredRows

if TYPE_CHECKING:
    from kyb_local.expressions import Evaluator

PAGED = ("Query", "Scan")
WRITES = ("PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem")
OPERATIONS = ("GetItem", "BatchGetItem", *PAGED, *WRITES)
MOST_BATCHED_WRITES = 25
MOST_TRANSACTED_WRITES = 100
# Only an erasure deletes from this table.
RUNS_TABLE = "RunsTable"
# A read with no other parameter returns the items as they are stored.
_PLAIN = {"TableName", "IndexName", "Key", "ConsistentRead", "Limit", "ExclusiveStartKey", "ScanIndexForward"}
_PLAIN |= {"KeyConditionExpression", "ExpressionAttributeNames", "ExpressionAttributeValues"}


class Tables:
    def __init__(self, database: Database, definitions: dict[str, dict[str, Any]]) -> None:
        self._database = database
        self._definitions = definitions
        self._rows = {name: StoredRows(name, definition) for name, definition in definitions.items()}
        with database.writing() as db:
            for rows in self._rows.values():
                rows.create(db)

    def serve(self, operation: str, params: dict[str, Any]) -> dict[str, Any]:
        if operation in PAGED:
            return self._page(operation, params)
        if operation == "GetItem" and params.keys() <= _PLAIN:
            with self._database.reading() as db:
                item = self._table(params["TableName"]).get(db, params["Key"])
            return {"Item": item} if item else {}
        # Before the transaction, for which other processes wait.
        moto = self._moto
        with self._database.writing() if operation in WRITES else self._database.reading() as db:
            return self._by_key(moto, db, operation, params)

    def transact(self, writes: list[Call]) -> dict[str, Any]:
        """All of them or none."""
        if len(writes) > MOST_TRANSACTED_WRITES:
            raise aws_error("ValidationException", "Too many items in the transaction")
        moto = self._moto
        try:
            with self._database.writing() as db:
                for write in writes:
                    self._by_key(moto, db, write.operation, write.params)
        except ClientError as error:
            if error.response["Error"]["Code"] != "ConditionalCheckFailedException":
                raise
            cancelled = aws_error("TransactionCanceledException", "A condition failed")
            cancelled.response["CancellationReasons"] = [{"Code": "ConditionalCheckFailed"}]
            raise cancelled from None
        return {}

    def _by_key(
        self, moto: "Evaluator", db: sqlite3.Connection, operation: str, params: dict[str, Any]
    ) -> dict[str, Any]:
        touched = list(_keys(params))
        if operation == "BatchWriteItem" and len(touched) > MOST_BATCHED_WRITES:
            raise aws_error("ValidationException", "Too many items requested for the BatchWriteItem call")
        stored = [(name, item) for name, key in touched if (item := self._table(name).get(db, key))]
        reply, kept = moto.evaluate(operation, params, stored)
        if operation not in WRITES:
            return reply
        if len(kept) < len(touched):
            for name, item in stored:
                self._rows[name].delete(db, item)
            if RUNS_TABLE in dict(touched):
                ask_for_scrub(db)
        for name, item in kept:
            self._rows[name].put(db, item)
        return reply

    def _page(self, operation: str, params: dict[str, Any]) -> dict[str, Any]:
        name = params["TableName"]
        rows = self._table(name)
        with self._database.reading() as db:
            items, last_key = rows.page(db, params)
            if params.keys() <= _PLAIN:
                found = rows.projected(params.get("IndexName"), items)
                reply = {"Items": found, "Count": len(found), "ScannedCount": len(found)}
            else:
                unpaged = {key: params[key] for key in params.keys() - {"Limit", "ExclusiveStartKey"}}
                reply, _ = self._moto.evaluate(operation, unpaged, [(name, item) for item in items])
        if last_key:
            reply["LastEvaluatedKey"] = last_key
        return reply

    def _table(self, name: str) -> StoredRows:
        if name not in self._rows:
            raise aws_error("ResourceNotFoundException", f"There is no table {name}")
        return self._rows[name]

    @cached_property
    def _moto(self) -> "Evaluator":
        with importing_moto:
            from kyb_local.expressions import Evaluator

        return Evaluator(self._definitions)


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
