"""Reads a Wikidata item: a person, a position, a class of positions or a country."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from kyb.sources.fields import Row, as_rows

INSTANCE_OF, SUBCLASS_OF = "P31", "P279"
BORN, DIED, CITIZENSHIP, POSITION = "P569", "P570", "P27", "P39"
COUNTRY, JURISDICTION = "P17", "P1001"
SPOUSE, PARTNER, CHILD, FATHER, MOTHER, SIBLING = "P26", "P451", "P40", "P22", "P25", "P3373"
HUMAN = "Q5"

_START, _END = "P580", "P582"
_YEAR_PRECISION = 9


class Statement(NamedTuple):
    value: str
    """An item's id, or a date. Every date here is `1970`, `1970-05` or `1970-05-21`."""
    start: str | None = None
    end: str | None = None


class Item(NamedTuple):
    id: str
    label: str
    names: tuple[str, ...]
    """Its labels and aliases, in every language."""
    description: str
    statements: Mapping[str, tuple[Statement, ...]]
    """By property. Those that are deprecated, or whose value is not known, are left out."""

    @property
    def url(self) -> str:
        return f"https://www.wikidata.org/wiki/{self.id}"

    def stated(self, *properties: str) -> list[Statement]:
        return [statement for name in properties for statement in self.statements.get(name, ())]

    def values(self, *properties: str) -> list[str]:
        return sorted({statement.value for statement in self.stated(*properties)})


def as_item_id(text: str) -> str:
    if not re.fullmatch(r"Q[0-9]+", text):
        raise ValueError("expected an item's id")
    return text


def read_item(entity: Row) -> Item:
    # An empty object can arrive as an empty list.
    labels, aliases, descriptions, claims = (
        entity.get(field) or {} for field in ("labels", "aliases", "descriptions", "claims")
    )
    item_id = as_item_id(entity["id"])
    label = _in_best_language(labels)
    terms = (*labels.values(), *(alias for in_language in aliases.values() for alias in in_language))
    names = dict.fromkeys((label, *map(_text, terms)))
    return Item(
        id=item_id,
        label=label or item_id,
        names=tuple(name for name in names if name),
        description=_in_best_language(descriptions),
        statements={name: _statements(as_rows(rows)) for name, rows in claims.items()},
    )


def _text(term: Row) -> str:
    return " ".join(term["value"].split())


def _in_best_language(terms: Row) -> str:
    for language in ("en", "mul", *terms):
        if language in terms:
            return _text(terms[language])
    return ""


def _statements(claims: list[Row]) -> tuple[Statement, ...]:
    statements = []
    for claim in claims:
        value = _value(claim["mainsnak"])
        if value and claim.get("rank") != "deprecated":
            qualifiers = claim.get("qualifiers") or {}
            starts, ends = (filter(None, map(_value, qualifiers.get(name, ()))) for name in (_START, _END))
            statements.append(Statement(value, min(starts, default=None), max(ends, default=None)))
    return tuple(statements)


def _value(snak: Row) -> str | None:
    """None for anything but an item or a date."""
    value = snak.get("datavalue", {}).get("value")
    if not isinstance(value, dict):
        return None
    if "time" in value:
        return _date(value["time"], int(value["precision"]))
    return as_item_id(value["id"]) if str(value.get("id")).startswith("Q") else None


def _date(time: str, precision: int) -> str | None:
    """Kept as text, since impossible days occur. Only the precision tells a year from its 1 January."""
    if precision < _YEAR_PRECISION:
        return None
    if time.startswith("-"):
        return "0000"
    year, month, day = (int(part) for part in time.partition("T")[0].split("-"))
    written = f"{year:04}"
    if precision > _YEAR_PRECISION and month:
        written += f"-{month:02}"
        if precision > _YEAR_PRECISION + 1 and day:
            written += f"-{day:02}"
    return written
