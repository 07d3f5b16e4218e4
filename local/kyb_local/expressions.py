"""moto evaluates a DynamoDB call on the few items that it touches."""

import json
import pickle
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any
from unittest.mock import patch

from botocore import xform_name
from moto.core.exceptions import JsonRESTError
from moto.dynamodb.comparisons import ConditionExpressionParser
from moto.dynamodb.models import DynamoDBBackend
from moto.dynamodb.models.dynamo_type import DynamoType, Item
from moto.dynamodb.models.table import Table
from moto.dynamodb.models.utilities import dynamo_to_dict
from moto.dynamodb.parsing import validators
from moto.dynamodb.parsing.expressions import UpdateExpressionParser  # type: ignore[attr-defined]
from moto.dynamodb.responses import DynamoHandler

from kyb_local.calls import aws_error
from kyb_local.intrinsics import ACCOUNT, REGION

Placed = tuple[str, dict[str, Any]]
"""A table's name, and an item or a key."""

EXPRESSIONS_KEPT = 256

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
        _parse_once()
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
            return reply, [(name, dynamo_to_dict(item.attrs)) for name, item in held]
        except JsonRESTError as error:
            raise aws_error(error.error_type.rpartition("#")[2], error.message) from None
        finally:
            for table in tables.values():
                table.items.clear()
            # moto keeps every item that it ever made.
            Item.instances_tracked.clear()  # type: ignore[attr-defined]


@cache
def _parse_once() -> None:
    """moto parses each expression of a call twice, and most calls have the same few."""
    parse_condition = ConditionExpressionParser.parse

    @lru_cache(EXPRESSIONS_KEPT)
    def parsed_condition(given: str) -> tuple[ConditionExpressionParser, Any]:
        parser = ConditionExpressionParser(*json.loads(given))
        return parser, parse_condition(parser)

    def condition(self: ConditionExpressionParser) -> Any:
        given = self.condition_expression, self.expression_attribute_names, self.expression_attribute_values
        parser, parsed = parsed_condition(json.dumps(given))
        self.expr_attr_names_found += parser.expr_attr_names_found
        self.expr_attr_values_found += parser.expr_attr_values_found
        return parsed

    patch.object(ConditionExpressionParser, "parse", condition).start()
    patch.object(
        UpdateExpressionParser, "make", lru_cache(EXPRESSIONS_KEPT)(UpdateExpressionParser.make)
    ).start()
    # An update is worked out on a copy of its tree, which pickle makes several times as fast.
    patch.object(validators, "deepcopy", lambda tree: pickle.loads(pickle.dumps(tree))).start()


def _load(table: Table, attributes: dict[str, Any]) -> None:
    hash_key = DynamoType(attributes[table.hash_key_attr])
    if table.range_key_attr:
        range_key = DynamoType(attributes[table.range_key_attr])
        table.items[hash_key][range_key] = Item(hash_key, range_key, attributes)
    else:
        table.items[hash_key] = Item(hash_key, None, attributes)  # type: ignore[assignment]
