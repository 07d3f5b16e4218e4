"""The names of one list, and the search of them for a written name."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pydantic_core import from_json, to_json

from kyb.domain.party import PartyKind
from kyb.screening.matching import scripts
from kyb.screening.matching.alignment import Alignment, align
from kyb.screening.matching.finder import Finder
from kyb.screening.matching.names import Name, readings, split_words, whole_names, wordings
from kyb.screening.matching.rarity import weighed
from kyb.screening.matching.vocabulary import NameKind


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
    finder: Finder

    @classmethod
    def build(cls, listed: Iterable[tuple[Place, str, NameKind]]) -> "ListedNames":
        read = [
            (place, name)
            for place, written, kind in listed
            for name in dict.fromkeys(name for text in wordings(written) for name in readings(text, kind))
        ]
        names = weighed([(place.entry, name) for place, name in read])
        rows = [_row(place.name, name) for (place, _), name in zip(read, names, strict=True)]
        return cls([place.entry for place, _ in read], rows, Finder.build(enumerate(names)))

    def only(self, entries: Collection[int]) -> "ListedNames":
        """Searches those entries alone. Their words keep the weights that the whole list gave them."""
        kept = (row for row, entry in enumerate(self.entries) if entry in entries)
        return ListedNames(self.entries, self.rows, Finder.build((row, self._name(row)[1]) for row in kept))

    def may_match(self, written: str) -> bool:
        """False only where `candidates` would give none, whatever the party's kind."""
        return any(self._rows_for(text) for text in wordings(written))

    def candidates(self, written: str, kind: PartyKind) -> Iterator[tuple[Place, Alignment]]:
        """The listed names that are worth scoring, each set beside each way to read the written one."""
        for text in wordings(written):
            found = [self._name(int(row)) for row in sorted(self._rows_for(text), key=int)]
            asked = {own: _asked(text, own) for own in {listed.kind for _, listed in found}}
            is_company = kind == "company" or (kind == "other" and "person" in asked and _has_form(text))
            for place, listed in found:
                is_expected = kind != "person" if listed.kind == "company" else not is_company
                for name in asked[listed.kind]:
                    if is_expected or _is_the_same_in_full(name, listed):
                        yield place, align(name, listed)

    def _rows_for(self, text: str) -> set[str]:
        return self.finder.rows(split_words(text), scripts.romanises_roughly(text))

    def _name(self, row: int) -> tuple[Place, Name]:
        at, kind, words, forms, surname_at, rough, weights = from_json(self.rows[row])
        name = Name(kind, tuple(words), frozenset(forms), surname_at, rough, tuple(weights))
        return Place(self.entries[row], at), name


def _row(at: int, name: Name) -> str:
    return to_json([at, name.kind, name.words, sorted(name.forms), *name[3:]]).decode()


def _asked(text: str, kind: NameKind) -> list[Name]:
    names = readings(text, kind)
    return list(dict.fromkeys((*names, *whole_names(text)))) if kind == "company" else names


def _has_form(text: str) -> bool:
    return any(name.forms for name in readings(text, "company"))


def _is_the_same_in_full(name: Name, listed: Name) -> bool:
    """A sole trader is a company with a person's name, and a company is often declared as a person."""
    return name.words == listed.words and (len(name.words) > 1 or bool(name.forms))
