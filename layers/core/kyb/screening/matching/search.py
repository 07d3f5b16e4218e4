"""The names of one list, and the search of them for a written name."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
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


class Place(NamedTuple):
    entry: int
    """The entry's position in its list."""
    name: int
    """The name's position among the entry's names and then its weak aliases."""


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
        if kind == "person" and is_an_organisation(written):
            yield from self.candidates(written, "company")
        yield from self._romanised(written, kind)
        for writing in writings_of(written):
            yield from self._transcribed(written, kind, writing)

    def _transcribed(
        self, written: str, kind: PartyKind, writing: Writing
    ) -> Iterator[tuple[Place, Alignment]]:
        for listed_kind, finder in self.finders.items():
            if not _is_expected(written, kind, listed_kind) or (
                writing.people_only and listed_kind != "person"
            ):
                continue
            transcription = Transcription(written, writing, finder.keys)
            rows = finder.rows_with(transcription.keys, transcription.one_word_tells)
            for place, listed in map(self._name, sorted(map(int, rows))):
                for name in readings(transcription.in_words_of(listed), listed_kind):
                    yield place, align(name, listed)._replace(read_as=writing.title)

    def _romanised(self, written: str, kind: PartyKind) -> Iterator[tuple[Place, Alignment]]:
        for text, listed_kind, rows in self._found(written, kind):
            names = readings(text, listed_kind)
            parts = whole_names(text) if listed_kind == "company" else []
            is_expected = _is_expected(text, kind, listed_kind)
            for place, listed in map(self._name, sorted(map(int, rows))):
                # A part of the text counts as a name only if it is of the listed legal form.
                for name in dict.fromkeys(
                    (*names, *(part for part in parts if not has_other_form(part, listed)))
                ):
                    if is_expected or _is_the_same_in_full(name, listed):
                        yield place, align(name, listed)

    def _found(self, written: str, kind: PartyKind) -> Iterator[tuple[str, NameKind, set[str]]]:
        for text in wordings(written):
            split, rough = split_words(text), scripts.romanises_roughly(text)
            in_syllables = scripts.is_in_syllables(text)
            for listed_kind, finder in self.finders.items():
                rows: set[str] = set()
                for words in search_words(split, listed_kind):
                    rows |= (
                        finder.rows(words, rough)
                        if kind in (listed_kind, "other") and not (listed_kind == "person" and in_syllables)
                        else finder.exact_rows(words)
                    )
                if rows:
                    yield text, listed_kind, rows

    def _name(self, row: int) -> tuple[Place, Name]:
        at, kind, words, forms, surname_at, rough, weights = from_json(self.rows[row])
        name = Name(kind, tuple(words), frozenset(forms), surname_at, rough, tuple(weights))
        return Place(self.entries[row], at), name


def _row(at: int, name: Name) -> str:
    return to_json([at, name.kind, name.words, sorted(name.forms), *name[3:]]).decode()


def _finders(names: list[tuple[int, Name]]) -> dict[NameKind, Finder]:
    return {
        kind: Finder.build(kind, ((row, name) for row, name in names if name.kind == kind))
        for kind in get_args(NameKind)
    }


def _is_expected(text: str, kind: PartyKind, listed_kind: NameKind) -> bool:
    return kind == listed_kind or (kind == "other" and not (listed_kind == "person" and _has_form(text)))


def _has_form(text: str) -> bool:
    return any(name.forms for name in readings(text, "company"))


def _is_the_same_in_full(name: Name, listed: Name) -> bool:
    """A sole trader is a company with a person's name, and a company is often declared as a person."""
    return name.words == listed.words and (len(name.words) > 1 or bool(name.forms))
