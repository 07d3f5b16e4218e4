"""Spares moto's DynamoDB some work that it repeats. No patch here changes an answer."""

import json
import pickle
from abc import ABCMeta
from functools import cache, lru_cache
from typing import Any
from unittest.mock import patch

from moto.dynamodb.comparisons import ConditionExpressionParser
from moto.dynamodb.models import dynamo_type
from moto.dynamodb.parsing import ast_nodes, validators
from moto.dynamodb.parsing.ast_nodes import DepthFirstTraverser, Node  # type: ignore[attr-defined]
from moto.dynamodb.parsing.expressions import UpdateExpressionParser  # type: ignore[attr-defined]

EXPRESSIONS_KEPT = 256

_parse_condition = ConditionExpressionParser.parse


class _NodeKind(ABCMeta):
    __instancecheck__ = type.__instancecheck__


@cache
def patch_tables() -> None:
    # moto parses each expression of a call twice, and most calls have the same few.
    patch.object(ConditionExpressionParser, "parse", _condition).start()
    parse_update = lru_cache(EXPRESSIONS_KEPT)(UpdateExpressionParser.make)
    patch.object(UpdateExpressionParser, "make", parse_update).start()
    # An update is worked out on a copy of its tree, which pickle makes several times as fast.
    patch.object(validators, "deepcopy", lambda tree: pickle.loads(pickle.dumps(tree))).start()
    # These check the whole tree from its root, and would do so again from every node.
    for check in (validators.ActionCountValidator, validators.OverlappingPathsValidator):
        patch.object(check, "traverse", check.process).start()
    # At every node, each check lists anew the kinds of node that it handles.
    kinds_handled = lru_cache(1)(DepthFirstTraverser.nodes_to_be_processed)
    patch.object(DepthFirstTraverser, "nodes_to_be_processed", kinds_handled).start()
    # It then asks what kind the node is, which is slow of abstract classes.
    for kind in vars(ast_nodes).values():
        if isinstance(kind, ABCMeta) and issubclass(kind, Node):
            kind.__class__ = _NodeKind
    # moto measures the whole item for each attribute that it sets. `Evaluator` measures it once.
    patch.object(dynamo_type, "LimitedSizeDict", dict).start()


def _condition(parser: ConditionExpressionParser) -> Any:
    given = parser.condition_expression, parser.expression_attribute_names, parser.expression_attribute_values
    first_parser, condition = _parsed(json.dumps(given))
    parser.expr_attr_names_found += first_parser.expr_attr_names_found
    parser.expr_attr_values_found += first_parser.expr_attr_values_found
    return condition


@lru_cache(EXPRESSIONS_KEPT)
def _parsed(given: str) -> tuple[ConditionExpressionParser, Any]:
    parser = ConditionExpressionParser(*json.loads(given))
    return parser, _parse_condition(parser)
