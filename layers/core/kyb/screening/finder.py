"""Finds the few listed names that are worth scoring, so that a name is never compared with a whole list."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from pydantic_core import from_json, to_json
from rapidfuzz import process
from rapidfuzz.distance import OSA

from kyb.screening.names import Name
from kyb.screening.scoring import THRESHOLD, score
from kyb.screening.spelling import consonants, likeness, sound
from kyb.screening.vocabulary import NameKind, vocabulary

_FILLER_WEIGHT = 0.0
_LOOSE_WEIGHT = 0.12
_GENERIC_WEIGHT = 0.3
# A word that this many entries share would weigh nothing, were no word worth less than a generic one.
_COMMONPLACE = 1500
# How much of a company's name, by weight, a listed name must seem to have before it is scored.
_COVERED = 0.6

Place = tuple[int, int]
"""An entry's position in the list, and a name's position in the entry."""


@dataclass
class Finder:
    """The listed names of one kind. Its fields are plain JSON, which is how it is stored.

    Rows and words are kept as text with spaces between them, which loads far faster than so many lists.
    """

    kind: NameKind
    rows: list[str] = field(default_factory=list)
    """Each name with its place, left as JSON until it is needed."""
    sizes: list[int] = field(default_factory=list)
    rows_with: dict[str, str] = field(default_factory=dict)
    """By word, and by the whole name with no spaces."""
    entries_with: dict[str, int] = field(default_factory=dict)
    """By sound."""
    buckets: dict[str, str] = field(default_factory=dict)
    """Words that start alike, end alike or have the same consonants. One slip cannot change all three."""

    @classmethod
    def build(cls, kind: NameKind, names: Iterable[tuple[Place, Name]]) -> "Finder":
        finder, known = cls(kind), vocabulary(kind)
        entries: dict[str, set[int]] = defaultdict(set)
        rows_with, buckets = defaultdict(list), defaultdict(list)
        every_word = set()
        for row, (place, name) in enumerate(names):
            finder.rows.append(to_json([*place, name.words, sorted(name.forms), *name[3:]]).decode())
            finder.sizes.append(len({w for w in name.words if len(w) > 1} - known.fillers))
            terms = {*name.words, *map(known.standard, name.words)} - known.fillers
            for term in {*terms, "".join(name.words)}:
                rows_with[term].append(str(row))
            for term in terms:
                entries[sound(known.standard(term))].add(place[0])
            every_word |= terms
        finder.entries_with = {key: len(found) for key, found in entries.items() if len(found) > 1}
        for word in sorted(every_word):
            for bucket in _buckets(word):
                buckets[bucket].append(word)
        finder.rows_with = {term: " ".join(rows) for term, rows in rows_with.items()}
        finder.buckets = {bucket: " ".join(words) for bucket, words in buckets.items()}
        return finder

    def similar(self, name: Name) -> Iterator[tuple[Place, float]]:
        candidates = self._people(name) if self.kind == "person" else self._companies(name)
        for row in sorted({*candidates, *self._rows("".join(name.words))}):
            place, listed = self._row(row)
            if (result := score(name, listed, self._weigh)) >= THRESHOLD:
                yield place, result

    def identical(self, name: Name) -> Iterator[Place]:
        for row in self._rows("".join(name.words)):
            place, listed = self._row(row)
            if listed.words == name.words:
                yield place

    def _rows(self, term: str) -> list[str]:
        return self.rows_with.get(term, "").split()

    def _row(self, row: str) -> tuple[Place, Name]:
        entry, position, words, forms, surname_at, rough = from_json(self.rows[int(row)])
        return (entry, position), Name(self.kind, tuple(words), frozenset(forms), surname_at, rough)

    def _weigh(self, word: str) -> float:
        known = vocabulary(self.kind)
        if word in known.fillers:
            return _FILLER_WEIGHT
        if word in known.loose:
            return _LOOSE_WEIGHT
        if word in known.generic:
            return _GENERIC_WEIGHT
        standard = known.standard(word)
        rarity = 1 - math.log(self.entries_with.get(sound(standard), 1), _COMMONPLACE)
        return max(_GENERIC_WEIGHT, rarity * min(1, 0.4 + 0.12 * len(standard)))

    def _companies(self, name: Name) -> Iterable[str]:
        weights = [self._weigh(word) for word in name.words]
        covered: dict[str, float] = defaultdict(float)
        for weight, rows in zip(weights, self._rows_by_word(name), strict=True):
            for row in rows:
                covered[row] += weight
        needed = _COVERED * sum(weights)
        return (row for row, weight in covered.items() if weight >= needed)

    def _people(self, name: Name) -> Iterable[str]:
        """One of the two names must be covered whole."""
        fillers = vocabulary("person").fillers
        shared: Counter[str] = Counter()
        for rows in self._rows_by_word(name):
            shared.update(rows)
        size = len({word for word in name.words if len(word) > 1} - fillers)
        return (row for row, count in shared.items() if count >= size or count >= self.sizes[int(row)])

    def _rows_by_word(self, name: Name) -> list[set[str]]:
        """For each word, the names that may have it: spelt otherwise, split in two, or joined to the next."""
        known = vocabulary(self.kind)
        found: list[set[str]] = [set() for _ in name.words]
        for rows, word in zip(found, name.words, strict=True):
            if word in known.fillers:
                continue
            for spelling in {word, known.standard(word)}:
                for term in self._alike(spelling, name.rough):
                    rows.update(self._rows(term))
            for cut in range(2, len(word) - 1):
                head, tail = known.standard(word[:cut]), word[cut:]
                if tail in self.rows_with and head in known.fillers:
                    rows.update(self._rows(tail))
                elif tail in self.rows_with and head in self.rows_with:
                    rows.update(set(self._rows(tail)).intersection(self._rows(head)))
        for at, (word, following) in enumerate(pairwise(name.words)):
            for term in self._alike(word + following, name.rough):
                found[at].update(self._rows(term))
                found[at + 1].update(self._rows(term))
        return found

    def _alike(self, word: str, rough: bool) -> set[str]:
        start, end, skeleton = (self.buckets.get(bucket, "").split() for bucket in _buckets(word))
        edits = 1 if len(word) < 7 else 2
        near = process.extract(word, start + end, scorer=OSA.distance, score_cutoff=edits, limit=None)
        alike = {term for term, _, _ in near}
        if rough:
            return alike.union(skeleton)
        return alike.union(term for term in skeleton if likeness(word, term))


def _buckets(word: str) -> tuple[str, str, str]:
    return f"{word[:2]}-", f"-{word[-2:]}", consonants(word)
