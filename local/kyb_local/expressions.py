"""moto evaluates a DynamoDB call on the few items that it touches."""

from collections.abc import Iterable
from typing import Any

from botocore import xform_name
from moto.core.exceptions import JsonRESTError
from moto.dynamodb.exceptions import ItemSizeTooLarge
from moto.dynamodb.models import DynamoDBBackend
from moto.dynamodb.models.dynamo_type import DynamoType, Item
from moto.dynamodb.models.table import Table
from moto.dynamodb.models.utilities import dynamo_to_dict
from moto.dynamodb.responses import DynamoHandler

from kyb_local.calls import aws_error
from kyb_local.intrinsics import ACCOUNT, REGION
from kyb_local.moto_table_patches import patch_tables

Placed = tuple[str, dict[str, Any]]
"""A table's name, and an item or a key."""

MOST_ITEM_BYTES = 400 * 1024

_UNUSED_TABLE_OPTIONS = (
    "throughput",
    "indexes",
    "streams",
    "sse_specification",
    "tags",
    "deletion_protection_enabled",
    "warm_throughput",
)


class Evaluator(DynamoHandler):
    """With tables of its own, not those that moto shares across the process. It takes one call at a time."""

    def __init__(self, definitions: dict[str, dict[str, Any]]) -> None:
        super().__init__()
        patch_tables()
        self._backend = DynamoDBBackend(REGION, ACCOUNT)
        for name, definition in definitions.items():
            self._backend.create_table(
                name,
                schema=definition["KeySchema"],
                attr=definition["AttributeDefinitions"],
                global_indexes=definition.get("GlobalSecondaryIndexes", []),
                billing_mode=definition["BillingMode"],
                **dict.fromkeys(_UNUSED_TABLE_OPTIONS),  # type: ignore[arg-type]
            )

    @property
    def dynamodb_backend(self) -> DynamoDBBackend:
        return self._backend

    def evaluate(
        self, operation: str, params: dict[str, Any], items: Iterable[Placed]
    ) -> tuple[dict[str, Any], list[Placed]]:
        """The reply of tables that hold only these items, and what they hold afterwards."""
        tables = self._backend.tables
        try:
            for name, item in items:
                _load(self._backend.get_table(name), item)
            self.body = params
            reply = dynamo_to_dict(getattr(self, xform_name(operation))().result)
            held = [(name, item) for name, table in tables.items() for item in table.all_items()]
            if any(item.size() > MOST_ITEM_BYTES for _, item in held):
                raise ItemSizeTooLarge
            return reply, [(name, dynamo_to_dict(item.attrs)) for name, item in held]
        except JsonRESTError as error:
            raise aws_error(error.error_type.rpartition("#")[2], error.message) from None
        finally:
            for table in tables.values():
                table.items.clear()
            # moto keeps every item that it ever made.
            Item.instances_tracked.clear()  # type: ignore[attr-defined]


def _load(table: Table, attributes: dict[str, Any]) -> None:
    hash_key = DynamoType(attributes[table.hash_key_attr])
    if table.range_key_attr:
        range_key = DynamoType(attributes[table.range_key_attr])
        table.items[hash_key][range_key] = Item(hash_key, range_key, attributes)
    else:
        table.items[hash_key] = Item(hash_key, None, attributes)  # type: ignore[assignment]
