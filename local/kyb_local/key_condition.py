"""A Query's key condition, as comparisons that SQLite can seek to."""

import re
from typing import Any

from kyb_local.calls import aws_error

Bound = tuple[str, str, dict[str, Any]]
"""An attribute, a comparison and a value."""

_CLAUSE = re.compile(
    r"begins_with\((?P<prefixed>#?\w+), (?P<prefix>:\w+)\)"
    r"|(?P<name>#?\w+) BETWEEN (?P<first>:\w+) AND (?P<last>:\w+)"
    r"|(?P<compared>#?\w+) (?P<comparison>=|[<>]=?) (?P<value>:\w+)"
)


def bounds(params: dict[str, Any], key: list[str]) -> list[Bound]:
    """The hash key's comes first. `key` names the hash key and the range key of the table or index."""
    condition = params["KeyConditionExpression"]
    names, values = params.get("ExpressionAttributeNames", {}), params["ExpressionAttributeValues"]
    refusal = aws_error("ValidationException", f"Query key condition not supported: {condition}")
    try:
        on_hash, *on_range = [
            bound for clause in condition.split(" AND ", 1) for bound in _clause(clause, names, values)
        ]
    except (KeyError, ValueError):
        raise refusal from None
    is_on_key = on_hash[:2] == (key[0], "=") and all(name in key[1:] for name, _, _ in on_range)
    if not is_on_key or {"S": ""} in (value for _, _, value in (on_hash, *on_range)):
        raise refusal
    return [on_hash, *on_range]


def _clause(text: str, names: dict[str, str], values: dict[str, Any]) -> list[Bound]:
    found = _CLAUSE.fullmatch(text)
    if not found:
        raise ValueError(text)
    written = found["prefixed"] or found["name"] or found["compared"]
    name = names.get(written, written)
    if found["prefixed"]:
        prefix = values[found["prefix"]]
        return [(name, ">=", prefix), (name, "<=", {"S": prefix["S"] + "\U0010ffff"})]
    if found["first"]:
        return [(name, ">=", values[found["first"]]), (name, "<=", values[found["last"]])]
    return [(name, found["comparison"], values[found["value"]])]
