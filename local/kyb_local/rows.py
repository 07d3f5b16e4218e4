"""One DynamoDB table's items in SQLite, with an index of SQLite's for each of the table's own."""

import json
import sqlite3
import time
from contextlib import closing
from typing import Any

from kyb_local import key_condition
from kyb_local.calls import aws_error

Item = dict[str, Any]

PAGE_BYTES = 1_000_000


class StoredRows:
    """Keys are strings or numbers."""

    def __init__(self, name: str, definition: dict[str, Any]) -> None:
        self._name = name
        self._definition = definition
        self._kinds = {
            each["AttributeName"]: each["AttributeType"] for each in definition["AttributeDefinitions"]
        }
        self._indexes = {index["IndexName"]: index for index in definition.get("GlobalSecondaryIndexes", ())}
        self._key = _names(definition["KeySchema"])
        self._by_key = " AND ".join(f"{self._column(name)} = ?" for name in self._key)

    def create(self, db: sqlite3.Connection) -> None:
        """Also deletes the items that have expired."""
        table = self._name
        db.execute(f"CREATE TABLE IF NOT EXISTS {table} (item TEXT NOT NULL)")
        db.execute(f"CREATE UNIQUE INDEX IF NOT EXISTS {table}_key ON {table} ({self._columns(self._key)})")
        for name in self._indexes:
            order = self._order(name)
            db.execute(
                f'CREATE INDEX IF NOT EXISTS "{table}_{name}" ON {table} ({self._columns(order)}) '
                f"WHERE {self._column(order[0])} IS NOT NULL"
            )
        if expiring := self._definition.get("TimeToLiveSpecification"):
            expiry = f"CAST(json_extract(item, '$.{expiring['AttributeName']}.N') AS INTEGER)"
            db.execute(f"CREATE INDEX IF NOT EXISTS {table}_expiry ON {table} ({expiry})")
            db.execute(f"DELETE FROM {table} WHERE {expiry} < ?", [time.time()])

    def get(self, db: sqlite3.Connection, key: Item) -> Item | None:
        found = db.execute(
            f"SELECT item FROM {self._name} WHERE {self._by_key}", self._values(key, self._key)
        )
        row = found.fetchone()
        return json.loads(row[0]) if row else None

    def delete(self, db: sqlite3.Connection, key: Item) -> None:
        db.execute(f"DELETE FROM {self._name} WHERE {self._by_key}", self._values(key, self._key))

    def put(self, db: sqlite3.Connection, item: Item) -> None:
        db.execute(f"INSERT OR REPLACE INTO {self._name} VALUES (?)", [json.dumps(item)])

    def page(self, db: sqlite3.Connection, params: dict[str, Any]) -> tuple[list[Item], Item | None]:
        """What a Query or a Scan examines, and the key to go on from. It reads no row beyond the next."""
        items: list[Item] = []
        size = 0
        with closing(db.execute(*self._select(params))) as found:
            for (text,) in found:
                size += len(text)
                if len(items) == params.get("Limit") or (items and size > PAGE_BYTES):
                    return items, {name: items[-1][name] for name in self._order(params.get("IndexName"))}
                items.append(json.loads(text))
        return items, None

    def projected(self, index: str | None, items: list[Item]) -> list[Item]:
        """With only the attributes that the index holds."""
        projection = self._indexes[index]["Projection"] if index else {"ProjectionType": "ALL"}
        if projection["ProjectionType"] == "ALL":
            return items
        held = (*self._order(index), *projection.get("NonKeyAttributes", ()))
        return [{name: item[name] for name in held if name in item} for item in items]

    def _select(self, params: dict[str, Any]) -> tuple[str, list[Any]]:
        index = params.get("IndexName")
        if index and (index not in self._indexes or params.get("ConsistentRead")):
            raise aws_error("ValidationException", f"The index {index} cannot be read so")
        schema = (self._indexes[index] if index else self._definition)["KeySchema"]
        order = self._order(index)
        bounds = key_condition.bounds(params, _names(schema)) if "KeyConditionExpression" in params else []
        if bounds:
            order = order[1:]  # A query fixes the hash key.
        onward, direction = (">", "ASC") if params.get("ScanIndexForward", True) else ("<", "DESC")
        terms = [f"{self._column(name)} IS NOT NULL" for name in _names(schema)]
        values = []
        if (start := params.get("ExclusiveStartKey")) and order:
            terms.append(f"({self._columns(order)}) {onward} ({', '.join('?' * len(order))})")
            values += self._values(start, order)
            # SQLite seeks to a bound on one expression, but not to the comparison of several.
            bounds = [bound for bound in bounds if not bound[1].startswith(onward)]
            bounds.append((order[0], f"{onward}=", start[order[0]]))
        for name, comparison, operand in bounds:
            terms.append(f"{self._column(name)} {comparison} ?")
            values += self._values({name: operand}, [name])
        sorting = ", ".join(f"{self._column(name)} {direction}" for name in order or self._key)
        return f"SELECT item FROM {self._name} WHERE {' AND '.join(terms)} ORDER BY {sorting}", values

    def _order(self, index: str | None) -> list[str]:
        """The attributes that sort the items, and that together tell one from another."""
        own = _names(self._indexes[index]["KeySchema"]) if index else []
        return list(dict.fromkeys(own + self._key))

    def _column(self, name: str) -> str:
        extracted = f"json_extract(item, '$.{name}.{self._kinds[name]}')"
        return f"CAST({extracted} AS REAL)" if self._kinds[name] == "N" else extracted

    def _columns(self, names: list[str]) -> str:
        return ", ".join(map(self._column, names))

    def _values(self, item: Item, names: list[str]) -> list[Any]:
        values = [item.get(name, {}).get(self._kinds[name]) for name in names]
        if not all(values):
            raise aws_error("ValidationException", f"The key {names} is missing, empty or of another type")
        return [
            float(value) if self._kinds[name] == "N" else value
            for name, value in zip(names, values, strict=True)
        ]


def _names(schema: list[dict[str, str]]) -> list[str]:
    return [key["AttributeName"] for key in schema]
