"""The names of one list, and the search of them for a written name."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, get_args

from pydantic_core import from_json, to_json

from kyb.domain.run.party import PartyKind
from kyb.screening.matching import scripts
from kyb.screening.matching.alignment import Alignment, align
from kyb.screening.matching.companies import has_other_form
from kyb.screening.matching.finder import Finder
from kyb.screening.matching.names import (
    Name,
    is_an_organisation,
    readings,
    search_words,
    split_words,
    whole_names,
    wordings,
)
from kyb.screening.matching.rarity import weighed
from kyb.screening.matching.transcription import Transcription
from kyb.screening.matching.vocabulary import NameKind
from kyb.screening.matching.writings import Writing, writings_of

_KINDS: tuple[NameKind, ...] = get_args(NameKind)


class Place(NamedTuple):
    entry: int
    """The entry's position in its list."""
    name: int
    """The name's position among the entry's names and then its weak aliases."""


class Lookup(NamedTuple):
    """One wording of a written name, as the finder of one kind is asked for it."""

    text: str
    kind: PartyKind
    listed_kind: NameKind
    variants: list[tuple[str, ...]]
    rough: bool
    is_exact: bool


class WritingLookup(NamedTuple):
    """Another script or language in which the name is read, against the listed names of one kind."""

    writing: Writing
    listed_kind: NameKind


@dataclass(frozen=True)
class ListedNames:
    """Each way to read each name is one row, left as JSON until it is needed."""

    entries: list[int]
    rows: list[str]
    finders: dict[NameKind, Finder]

    @classmethod
    def build(cls, listed: Iterable[tuple[Place, str, NameKind]]) -> "ListedNames":
        read = [
            (place, name)
            for place, written, kind in listed
            for name in dict.fromkeys(name for text in wordings(written) for name in readings(text, kind))
        ]
        names = weighed([(place.entry, name) for place, name in read])
        rows = [_row(place.name, name) for (place, _), name in zip(read, names, strict=True)]
        return cls([place.entry for place, _ in read], rows, _finders(list(enumerate(names))))

    def only(self, entries: Collection[int]) -> "ListedNames":
        """Searches those entries alone. Their words keep the weights that the whole list gave them."""
        kept = (row for row, entry in enumerate(self.entries) if entry in entries)
        return ListedNames(self.entries, self.rows, _finders([(row, self._name(row)[1]) for row in kept]))

    def candidates(self, written: str, kind: PartyKind) -> Iterator[tuple[Place, Alignment]]:
        """The listed names that are worth scoring, each set beside each way to read the written one."""
        for lookup in lookups(written, kind):
            if isinstance(lookup, WritingLookup):
                yield from self._transcribed(written, lookup)
            elif rows := self._rows(lookup):
                yield from self._romanised(lookup, rows)

    def _transcribed(self, written: str, lookup: WritingLookup) -> Iterator[tuple[Place, Alignment]]:
        writing, listed_kind = lookup
        finder = self.finders[listed_kind]
        transcription = Transcription(written, writing, finder.keys)
        for place, listed in self._names(finder.rows_with(transcription.keys, transcription.one_word_tells)):
            for name in readings(transcription.in_words_of(listed), listed_kind):
                yield place, align(name, listed)._replace(read_as=writing.title)

    def _romanised(self, lookup: Lookup, rows: set[str]) -> Iterator[tuple[Place, Alignment]]:
        text, listed_kind = lookup.text, lookup.listed_kind
        names = readings(text, listed_kind)
        wholes = whole_names(text) if listed_kind == "company" else ()
        parts = [part for part in dict.fromkeys(wholes) if part not in names]
        is_expected = _is_expected(text, lookup.kind, listed_kind)
        for place, listed in self._names(rows):
            # A part of the text counts as a name only if it is of the listed legal form.
            for name in (*names, *[part for part in parts if not has_other_form(part, listed)]):
                if is_expected or _is_the_same_in_full(name, listed):
                    yield place, align(name, listed)

    def _rows(self, lookup: Lookup) -> set[str]:
        finder, rows = self.finders[lookup.listed_kind], set()
        for words in lookup.variants:
            rows |= finder.exact_rows(words) if lookup.is_exact else finder.rows(words, lookup.rough)
        return rows

    def _names(self, rows: set[str]) -> Iterator[tuple[Place, Name]]:
        return map(self._name, sorted(map(int, rows)))

    def _name(self, row: int) -> tuple[Place, Name]:
        at, kind, words, forms, surname_at, rough, weights = from_json(self.rows[row])
        name = Name(kind, tuple(words), frozenset(forms), surname_at, rough, tuple(weights))
        return Place(self.entries[row], at), name


@lru_cache(maxsize=1000)
def lookups(written: str, declared: PartyKind) -> tuple[Lookup | WritingLookup, ...]:
    """They are the same for every list. The index of parties files just these."""
    as_a_company = (
        _lookups(written, "company") if declared == "person" and is_an_organisation(written) else ()
    )
    return *as_a_company, *_lookups(written, declared)


def _lookups(written: str, kind: PartyKind) -> Iterator[Lookup | WritingLookup]:
    for text in wordings(written):
        split, rough = split_words(text), scripts.romanises_roughly(text)
        for listed_kind in _KINDS:
            in_syllables = listed_kind == "person" and scripts.is_in_syllables(text)
            is_exact = kind not in (listed_kind, "other") or in_syllables
            yield Lookup(text, kind, listed_kind, search_words(split, listed_kind), rough, is_exact)
    for writing in writings_of(written, may_be_a_person=kind != "company"):
        for listed_kind in ("person",) if writing.people_only else _KINDS:
            if _is_expected(written, kind, listed_kind):
                yield WritingLookup(writing, listed_kind)


def _row(at: int, name: Name) -> str:
    return to_json([at, name.kind, name.words, sorted(name.forms), *name[3:]]).decode()


def _finders(names: list[tuple[int, Name]]) -> dict[NameKind, Finder]:
    return {
        kind: Finder.build(kind, ((row, name) for row, name in names if name.kind == kind)) for kind in _KINDS
    }


def _is_expected(text: str, kind: PartyKind, listed_kind: NameKind) -> bool:
    return kind == listed_kind or (kind == "other" and not (listed_kind == "person" and _has_form(text)))


def _has_form(text: str) -> bool:
    return any(name.forms for name in readings(text, "company"))


def _is_the_same_in_full(name: Name, listed: Name) -> bool:
    """A sole trader is a company with a person's name, and a company is often declared as a person."""
    return name.words == listed.words and (len(name.words) > 1 or bool(name.forms))
