"""Finds the filed parties that some entries may hit, at a cost that follows the entries."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from kyb.screening.index import Index
from kyb.screening.matching.finder import Finder
from kyb.screening.matching.scoring import THRESHOLD, score
from kyb.screening.matching.spelling import STEM_LENGTH, consonants
from kyb.screening.matching.transcription import LONGEST_BEGINNING, stretches
from kyb.screening.matching.writings import writing_called
from kyb.screening.parties.filing import ROMANISED
from kyb.screening.parties.postings import Key, Postings, encoded

_Place = tuple[str, str, int, Any, list[int]]
"""A way, a word or two neighbours, a position, a context, and the names in which they stand so."""


class Wanted:
    """Some entries of a list, to be looked up in any number of indexes."""

    def __init__(self, entries: Index) -> None:
        self._entries = entries
        self._searches = list(map(_Search, entries.names.finders.values()))

    def owners_in(self, parties: Postings) -> set[int]:
        """Those with a party whose name or number matches an entry's. Nobody else has a hit."""
        numbers, listed = self._entries.entries_by_number, self._entries.names
        owners = {owner for number in numbers for owner in parties.get("number", number)}
        for name in {name for search in self._searches for name in search.names_in(parties)}:
            written, kind, owner = parties.get("name", name)
            if any(score(names) >= THRESHOLD for _, names in listed.candidates(written, kind)):
                owners.add(owner)
        return owners


class _Search:
    """One finder, run backwards."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._look_ups = {encoded((finder.kind, *look_up)) for look_up in _look_ups(finder)}
        self._wholes = [encoded(("whole", whole)) for whole in finder.wholes]
        # Names repeat their words, and the same words in the same context get the same answer.
        self._parts, self._finds_a_row = cache(self._parts_of), cache(self._is_enough)

    def names_in(self, parties: Postings) -> Iterator[int]:
        """At least those for which the finder finds a row."""
        yield from parties.get_all(self._wholes)
        by_context = defaultdict(list)
        for way, words, position, context, names in self._places(parties):
            by_context[way, tuple(context) if way in ROMANISED else context].append((position, words, names))
        for (way, context), places in by_context.items():
            in_reach: dict[int, tuple[str, ...]] = defaultdict(tuple)
            for _, words, names in sorted(places):
                for name in names:
                    in_reach[name] += (words,)
            yield from (name for name, words in in_reach.items() if self._finds_a_row(way, context, words))

    def _places(self, parties: Postings) -> Iterator[_Place]:
        """Of each word, and each two neighbours, that may reach a row."""
        kind = self._finder.kind
        found = chain(parties.get_all(self._look_ups), self._near(parties, "near"))
        for way, word in set(map(tuple, found)):
            if self._parts(way, word):
                for position, context, names in parties.under(kind, "word", way, word):
                    yield way, word, position, context, names
        # Several listed keys may lead to the same two neighbours.
        met = set()
        for way, pair, position, bulks, name in self._near(parties, "joined"):
            if (place := (way, pair, position, name, *bulks)) not in met:
                met.add(place)
                yield way, pair, position, bulks, [name]

    def _near(self, parties: Postings, shelf: str) -> Iterator[Any]:
        """What is filed with each key that is within its edits of one of the finder's."""
        for bucket, listed in self._finder.lexicon.buckets.items():
            for edits, filed in parties.under(self._finder.kind, shelf, bucket):
                asked, values = filed[::2], filed[1::2]
                for key in listed.split():
                    near = process.extract(key, asked, scorer=OSA.distance, score_cutoff=edits, limit=None)
                    yield from (values[at] for _, _, at in near)

    def _parts_of(self, way: str, words: str) -> list[Any]:
        """Their reach or, in a writing, the keys at each place. Empty if they reach no row."""
        if way not in ROMANISED:
            writing = writing_called(way)
            by_place = stretches(list(writing.letters(words)), self._finder.keys, writing.unspaced)
            return [set(keys) for keys in by_place.values() if keys]
        if " " in words:
            return self._finder.joined(*words.split())
        reach = self._finder.reach(words, way == "rough")
        return [reach] if reach.shares else []

    def _is_enough(self, way: str, context: Any, in_reach: tuple[str, ...]) -> bool:
        parts = [part for words in in_reach for part in self._parts(way, words)]
        rule = self._finder.held if way in ROMANISED else self._finder.rows_with
        return any(rule(parts, context))


def _look_ups(finder: Finder) -> Iterator[Key]:
    """Every look-up that would find one of the finder's keys with no edit."""
    keys_of_row = defaultdict(list)
    for key in finder.keys:
        yield from (("key", key), ("stem", key[:STEM_LENGTH]), ("consonants", consonants(key)))
        yield from (("start", key[:length]) for length in range(1, LONGEST_BEGINNING + 1))
        for row in finder.shares_of({key}):
            keys_of_row[row].append(key)
    for keys in keys_of_row.values():
        # Two words that are run together. A letter where they meet may be heard once.
        for head, tail in product(keys, keys):
            yield from (("key", head + tail), ("key", head + tail.removeprefix(head[-1:])))
