"""DynamoDB: SQLite holds the items, and moto evaluates each call on the few that it touches."""

import json
import sqlite3
import time
from typing import Any

from botocore import xform_name
from moto.core.exceptions import JsonRESTError
from moto.dynamodb.models import DynamoDBBackend
from moto.dynamodb.models.dynamo_type import DynamoType, Item
from moto.dynamodb.models.table import Table
from moto.dynamodb.models.utilities import dynamo_to_dict
from moto.dynamodb.parsing.key_condition_expression import parse_expression
from moto.dynamodb.responses import DynamoHandler

from kyb_local.calls import aws_error
from kyb_local.database import Database
from kyb_local.moto_patches import release_memory
from kyb_local.template import ACCOUNT, REGION

READS = ("GetItem", "Query")
WRITES = ("PutItem", "UpdateItem", "DeleteItem")


class Tables:
    """Keys are strings, as they are in the template."""

    def __init__(self, database: Database, definitions: dict[str, dict[str, Any]]) -> None:
        self._database = database
        self._moto = _Handler()
        with database.transaction("IMMEDIATE") as db:
            for name, definition in definitions.items():
                self._create(db, name, definition)

    def serve(self, operation: str, params: dict[str, Any]) -> dict[str, Any]:
        if operation not in READS + WRITES:
            raise NotImplementedError(f"The local stack has no dynamodb:{operation}")
        try:
            with self._database.transaction("DEFERRED" if operation in READS else "IMMEDIATE") as db:
                return self._evaluate(db, operation, params)
        except JsonRESTError as error:
            raise aws_error(error.error_type.rpartition("#")[2], error.message) from None

    def _create(self, db: sqlite3.Connection, name: str, definition: dict[str, Any]) -> None:
        indexes = definition.get("GlobalSecondaryIndexes", [])
        self._moto.dynamodb_backend.create_table(
            name,
            schema=definition["KeySchema"],
            attr=definition["AttributeDefinitions"],
            global_indexes=indexes,
            billing_mode=definition["BillingMode"],
            **dict.fromkeys(_UNUSED_TABLE_OPTIONS),  # type: ignore[arg-type]
        )
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} (item TEXT NOT NULL)")
        key = _columns(definition["KeySchema"])
        db.execute(f"CREATE UNIQUE INDEX IF NOT EXISTS {name}_key ON {name} ({', '.join(key)})")
        for index in indexes:
            columns = _columns(index["KeySchema"])
            db.execute(
                f"CREATE INDEX IF NOT EXISTS {name}_{index['IndexName']} ON {name} "
                f"({', '.join(columns + key)}) WHERE {columns[0]} IS NOT NULL"
            )
        if "TimeToLiveSpecification" in definition:
            expiry = (
                f"CAST({_column(definition['TimeToLiveSpecification']['AttributeName'], 'N')} AS INTEGER)"
            )
            db.execute(f"CREATE INDEX IF NOT EXISTS {name}_expiry ON {name} ({expiry})")
            db.execute(f"DELETE FROM {name} WHERE {expiry} < ?", [time.time()])

    def _evaluate(self, db: sqlite3.Connection, operation: str, params: dict[str, Any]) -> dict[str, Any]:
        table = self._moto.dynamodb_backend.get_table(params["TableName"])
        where, values = _query_range(table, params) if operation == "Query" else _one_key(table, params)
        table.items.clear()
        for (text,) in db.execute(f"SELECT item FROM {table.name} WHERE {where}", values):
            _load(table, json.loads(text))
        self._moto.body = params
        reply: dict[str, Any] = dynamo_to_dict(getattr(self._moto, xform_name(operation))().result)
        if operation in WRITES:
            db.execute(f"DELETE FROM {table.name} WHERE {where}", values)
            for item in table.all_items():
                db.execute(f"INSERT INTO {table.name} VALUES (?)", [json.dumps(dynamo_to_dict(item.attrs))])
        release_memory()
        return reply


_UNUSED_TABLE_OPTIONS = (
    "throughput",
    "indexes",
    "streams",
    "sse_specification",
    "tags",
    "deletion_protection_enabled",
    "warm_throughput",
)


class _Handler(DynamoHandler):
    """With tables of its own, not those that moto shares across the process."""

    def __init__(self) -> None:
        super().__init__()
        self._backend = DynamoDBBackend(REGION, ACCOUNT)

    @property
    def dynamodb_backend(self) -> DynamoDBBackend:
        return self._backend


def _column(attribute: str, kind: str = "S") -> str:
    return f"json_extract(item, '$.{attribute}.{kind}')"


def _columns(schema: list[dict[str, str]]) -> list[str]:
    return [_column(key["AttributeName"]) for key in schema]


def _load(table: Table, attributes: dict[str, Any]) -> None:
    hash_key = DynamoType(attributes[table.hash_key_attr])
    if table.range_key_attr:
        range_key = DynamoType(attributes[table.range_key_attr])
        table.items[hash_key][range_key] = Item(hash_key, range_key, attributes)
    else:
        table.items[hash_key] = Item(hash_key, None, attributes)  # type: ignore[assignment]


def _one_key(table: Table, params: dict[str, Any]) -> tuple[str, list[Any]]:
    key = params.get("Key") or params["Item"]
    where = " AND ".join(f"{column} = ?" for column in _columns(table.schema))
    return where, [key[name]["S"] for name in table.table_key_attrs]


def _query_range(table: Table, params: dict[str, Any]) -> tuple[str, list[Any]]:
    """One item more than the page, from which moto tells whether another page follows."""
    schema = table.get_index(params["IndexName"]).schema if "IndexName" in params else table.schema
    [(hash_name, hash_value)], ranges, _ = parse_expression(
        params["KeyConditionExpression"],
        params["ExpressionAttributeValues"],
        params.get("ExpressionAttributeNames", {}),
        schema,
    )
    terms, values = [f"{_column(hash_name)} = ?"], [hash_value["S"]]
    for name, comparison, operands in ranges:
        bounds = [operand["S"] for operand in operands]
        if comparison == "BEGINS_WITH":
            comparison, bounds = "BETWEEN", [bounds[0], bounds[0] + "\U0010ffff"]
        terms.append(f"{_column(name)} {comparison} {' AND '.join('?' * len(bounds))}")
        values += bounds
    order = [key["AttributeName"] for key in schema[1:] + (table.schema if "IndexName" in params else [])]
    after, direction = (">", "ASC") if params.get("ScanIndexForward", True) else ("<", "DESC")
    if start := params.get("ExclusiveStartKey"):
        terms.append(f"({', '.join(map(_column, order))}) {after} ({', '.join('?' * len(order))})")
        values += [start[name]["S"] for name in order]
    sorting = ", ".join(f"{_column(name)} {direction}" for name in order)
    limit = params["Limit"] + 1 if "Limit" in params else -1
    return f"{' AND '.join(terms)} ORDER BY {sorting} LIMIT {limit}", values
