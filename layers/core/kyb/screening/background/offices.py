"""Which of a person's positions are prominent public offices, and whether they still count."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.value import Value
from kyb.sources.wikidata.client import Wikidata
from kyb.sources.wikidata.items import (
    COUNTRY,
    INSTANCE_OF,
    JURISDICTION,
    POSITION,
    SUBCLASS_OF,
    Item,
    Statement,
)

MAX_GENERATIONS = 5
LONGEST_OPEN_TERM_YEARS = 40
_LONGEST_LABEL = 200


class Rank(Value):
    years: int
    classes: frozenset[str]
    labels: tuple[str, ...] = ()
    counts: bool = True
    may_be_for_life: bool = False
    with_siblings: bool = False
    serves_abroad: bool = False
    needs_country: bool = False


class _KnownOffices(Value):
    roots: frozenset[str]
    excluded: frozenset[str]
    ranks: dict[str, Rank]


class Term(NamedTuple):
    office: str
    rank: Rank
    held: Statement

    def counts_on(self, today: date) -> bool:
        """With no end date it is not known whether the term has ended."""
        if not self.rank.counts:
            return False
        if self.held.end:
            return is_within(self.rank.years, self.held.end, today)
        if self.held.start and not self.rank.may_be_for_life:
            return is_within(LONGEST_OPEN_TERM_YEARS, self.held.start, today)
        return True

    def __str__(self) -> str:
        start, end = self.held.start, self.held.end
        if start and end:
            return f"{self.office}, {start} to {end}"
        if start:
            return f"{self.office}, from {start} with no end recorded"
        return f"{self.office}, until {end}" if end else f"{self.office}, with no dates recorded"


def is_within(years: int, moment: str, today: date) -> bool:
    """A bare year or month is taken at its end."""
    return f"{int(moment[:4]) + years:04}{moment[4:]}" >= today.isoformat()[: len(moment)]


def public_terms(wikidata: Wikidata, people: Sequence[Item]) -> dict[str, list[Term]]:
    """Each person's terms in positions that have a rank, the weightiest and latest first."""
    ids = sorted({position for person in people for position in person.values(POSITION)})
    positions = wikidata.items(ids)
    ancestries = _ancestries(wikidata, ids)
    ranks = {position: _rank(positions.get(position), ancestries[position]) for position in ids}
    terms: dict[str, list[Term]] = {}
    for person in people:
        own = [
            Term(positions[held.value].label if held.value in positions else held.value, rank, held)
            for held in dict.fromkeys(person.stated(POSITION))
            if (rank := ranks[held.value])
        ]
        terms[person.id] = sorted(own, key=_weight, reverse=True)
    return terms


def _weight(term: Term) -> tuple[int, str, str]:
    return term.rank.years, term.held.start or term.held.end or "", term.office


def _ancestries(wikidata: Wikidata, positions: Iterable[str]) -> dict[str, set[str]]:
    """Each position with its classes, a generation at a time, until one of them settles its rank."""
    known = _knowledge()
    listed = known.roots.union(known.excluded, *(rank.classes for rank in known.ranks.values()))
    settling = {
        name
        for rank in known.ranks.values()
        if rank.counts and not rank.needs_country
        for name in rank.classes
    }
    reached = {position: {position} for position in positions}
    newest: Mapping[str, set[str]] = {position: {position} for position in reached}
    for _ in range(MAX_GENERATIONS):
        climbing = {
            position: classes - listed
            for position, classes in newest.items()
            if not reached[position] & settling
        }
        items = wikidata.items(sorted({name for classes in climbing.values() for name in classes}))
        newest = {
            position: _parents(items[name] for name in classes if name in items) - reached[position]
            for position, classes in climbing.items()
        }
        for position, classes in newest.items():
            reached[position] |= classes
    return reached


def _parents(items: Iterable[Item]) -> set[str]:
    # A merged item is known by its new id.
    return {parent for item in items for parent in (item.id, *item.values(INSTANCE_OF, SUBCLASS_OF))}


def _rank(position: Item | None, ancestry: set[str]) -> Rank | None:
    known = _knowledge()
    countries = position.values(COUNTRY) if position else []
    jurisdictions = position.values(JURISDICTION) if position else []
    by_class = [rank for rank in known.ranks.values() if rank.classes & ancestry]
    counting = [
        rank for rank in by_class if rank.counts and (countries or jurisdictions or not rank.needs_country)
    ]
    if not counting:
        if ancestry & known.excluded:
            return None
        counting = [rank for rank in known.ranks.values() if position and _is_labelled(position, rank)]
    if not counting:
        return known.ranks["uncertain"] if by_class else None
    is_regional = countries and jurisdictions and set(countries).isdisjoint(jurisdictions)
    return known.ranks["regional"] if is_regional and not counting[0].serves_abroad else counting[0]


def _is_labelled(position: Item, rank: Rank) -> bool:
    label = position.label.lower()[:_LONGEST_LABEL]
    for pattern in rank.labels:
        found = re.fullmatch(pattern.replace("COUNTRY", "(?P<country>.{4,})"), label)
        if found and ("country" not in found.groupdict() or parse_jurisdiction(found["country"])):
            return True
    return False


@cache
def _knowledge() -> _KnownOffices:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return _KnownOffices.model_validate(tomllib.loads(text))
