"""A run's folder: typed documents that are written once and never changed.

The first write wins, which is what lets every step run twice.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from kyb.domain.errors import KybError
from kyb.storage import aws, blobs

FORMAT = 1
# Above this, S3 is the cheaper place, and a query over a run's rows stays small.
INLINE_BYTES = 32_000
INVESTIGATION_PREFIX = "i-"

T = TypeVar("T", bound=BaseModel)
Key = str | int


@dataclass(frozen=True)
class Document(Generic[T]):
    """A kind of document. Its name is part of the stored format."""

    name: str
    model: type[T]

    def sort_key(self, key: tuple[Key, ...]) -> str:
        # Numbers are padded so that they sort in order.
        parts = (f"{part:05}" if isinstance(part, int) else part for part in key)
        return "#".join((self.name, *parts, ""))


@dataclass(frozen=True)
class Folder:
    run_id: str

    def get(self, document: Document[T], *key: Key) -> T | None:
        stored = self.verbatim(document, *key)
        return None if stored is None else document.model.model_validate_json(stored)

    def verbatim(self, document: Document[T], *key: Key) -> bytes | None:
        """The JSON as it was stored, whatever fields later releases add."""
        item = self._item(document, key)
        return body_of(item) if item else None

    def require(self, document: Document[T], *key: Key) -> T:
        """For what an earlier step must have written."""
        value = self.get(document, *key)
        if value is None:
            raise LookupError(f"{self.run_id} has no {document.sort_key(key)}")
        return value

    def has(self, document: Document[T], *key: Key) -> bool:
        """Without fetching a large body."""
        return bool(self._item(document, key))

    def put(self, document: Document[T], value: T, *key: Key, **index_keys: str) -> T:
        """Returns the value that stands, which is an earlier one if there was one."""
        client = aws.dynamodb()
        item = {**self.row_key(document, *key), **attributes(index_keys), **self.stored(value)}
        try:
            client.put_item(
                TableName=aws.resource("KYB_RUNS_TABLE"),
                Item=item,
                ConditionExpression="attribute_not_exists(pk)",
            )
        except client.exceptions.ConditionalCheckFailedException:
            return self.require(document, *key)
        return value

    def revise(self, document: Document[T], value: T, *key: Key, version: int) -> bool:
        """For the few documents that change. False if the row has reached this version already."""
        client, number = aws.dynamodb(), {"N": str(version)}
        try:
            client.put_item(
                TableName=aws.resource("KYB_RUNS_TABLE"),
                Item={
                    **self.row_key(document, *key),
                    **attributes({}),
                    **self.stored(value),
                    "version": number,
                },
                ConditionExpression="attribute_not_exists(version) OR version < :version",
                ExpressionAttributeValues={":version": number},
            )
        except client.exceptions.ConditionalCheckFailedException:
            return False
        return True

    def once(self, document: Document[T], compute: Callable[[], T], *key: Key) -> T:
        """Replays the stored value, or computes and stores it."""
        stored = self.get(document, *key)
        return self.put(document, compute(), *key) if stored is None else stored

    def append(self, document: Document[T], value: T) -> None:
        """Adds to a numbered series, after whatever another writer has just added."""
        number = len(self.all(document))
        while self.put(document, value, number) != value:
            number += 1

    def all(self, document: Document[T], *key_prefix: Key) -> list[T]:
        """In the order of their keys."""
        return [document.model.model_validate_json(body) for _, body in self.rows(document, *key_prefix)]

    def rows(
        self,
        document: Document[T],
        *key_prefix: Key,
        after: str | None = None,
        page: int | None = None,
        backwards: bool = False,
    ) -> Iterator[tuple[str, bytes]]:
        """Each document's sort key and JSON. A large body is fetched only when its turn comes."""
        query: dict[str, Any] = {
            "TableName": aws.resource("KYB_RUNS_TABLE"),
            "KeyConditionExpression": "pk = :run AND begins_with(sk, :prefix)",
            "ExpressionAttributeValues": {
                ":run": {"S": self.run_id},
                ":prefix": {"S": document.sort_key(key_prefix)},
            },
            "ConsistentRead": True,
            "ScanIndexForward": not backwards,
        }
        if after:
            query["ExclusiveStartKey"] = {"pk": {"S": self.run_id}, "sk": {"S": after}}
        if page:
            query["Limit"] = page
        return ((item["sk"]["S"], body_of(item)) for item in aws.query(**query))

    def row_key(self, document: Document[T], *key: Key) -> dict[str, Any]:
        return {"pk": {"S": self.run_id}, "sk": {"S": document.sort_key(key)}}

    def _item(self, document: Document[T], key: tuple[Key, ...]) -> dict[str, Any]:
        return read_row(self.row_key(document, *key))

    def stored(self, value: BaseModel) -> dict[str, Any]:
        """The attributes from which `body_of` gives the value back."""
        text = value.model_dump_json()
        body = text.encode()
        if len(body) <= INLINE_BYTES:
            return {"body": {"S": text}}
        # Written before the row that points at it.
        return {"blob": {"S": blobs.store(self.run_id, body, "json")}}


class StepFolder(Folder):
    """For one invocation, which need not read again what it has read or written. It keeps no absence."""

    @cached_property
    def _known(self) -> dict[str, Any]:
        return {}

    def get(self, document: Document[T], *key: Key) -> T | None:
        place = document.sort_key(key)
        value: T | None = self._known.get(place) or super().get(document, *key)
        self._known[place] = value
        return value

    def put(self, document: Document[T], value: T, *key: Key, **index_keys: str) -> T:
        standing = self._known[document.sort_key(key)] = super().put(document, value, *key, **index_keys)
        return standing


def is_investigation(folder_id: str) -> bool:
    return folder_id.startswith(INVESTIGATION_PREFIX)


def position(created_at: datetime, run_id: str = "") -> str:
    """Sorts by time, and serves as a cursor."""
    return f"{created_at:%Y%m%dT%H%M%S%f}{run_id}"


def read_row(key: dict[str, Any]) -> dict[str, Any]:
    """Empty when there is none."""
    table = aws.resource("KYB_RUNS_TABLE")
    return aws.dynamodb().get_item(TableName=table, Key=key, ConsistentRead=True).get("Item", {})


def attributes(texts: Mapping[str, str]) -> dict[str, Any]:
    """With the format, which every row carries."""
    return {"format": {"N": str(FORMAT)}, **{name: {"S": text} for name, text in texts.items()}}


def check_format(item: dict[str, Any]) -> None:
    if int(item["format"]["N"]) > FORMAT:
        raise KybError("This run was stored by a newer release of kyb; upgrade to read it.")


def body_of(item: dict[str, Any]) -> bytes:
    check_format(item)
    return str(item["body"]["S"]).encode() if "body" in item else blobs.read(item["blob"]["S"])
