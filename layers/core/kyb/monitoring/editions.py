"""Screens a watched customer against one list, doing no more work than its last screening leaves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kyb.domain.errors import KybError
from kyb.domain.run.party import Party
from kyb.domain.run.screening import Hit
from kyb.screening.changes import ListChanges, changes_between
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from kyb.screening.library import open_edition
from kyb.storage.lists import BucketStore, ListStore


@dataclass(frozen=True)
class Editions:
    """A list as a pass found it, and as the pass before did. Neither is opened until it is needed."""

    store: ListStore
    name: str
    version: str
    earlier_version: str | None

    def hits(self, parties: Sequence[Party], screened: Sequence[str | None]) -> list[Hit]:
        """At least every hit that the parties did not have on the versions which they were `screened` on."""
        if self.version in screened:
            return []
        if self.earlier_version and self.earlier_version in screened and (changes := self._changes):
            return [hit for party in parties for hit in changes.hits(party)]
        return [hit for party in parties for hit in find_hits(party, self.name, self._index)]

    @cached_property
    def entry_ids(self) -> frozenset[str]:
        return frozenset(self._index.entry(position).id for position in range(len(self._index.lines)))

    @cached_property
    def _changes(self) -> ListChanges | None:
        return changes_between(self.store, self.name, str(self.earlier_version), self.version)

    @cached_property
    def _index(self) -> Index:
        index = open_edition(self.store, self.name, self.version)
        if index is None:
            raise KybError(f"The stored copy of {self.name} cannot be read.")
        return index


# A warm function sweeps many stretches of the book against the same two editions of each list.
_newest: dict[str, Editions] = {}


def editions_of(name: str, version: str, earlier_version: str | None) -> Editions:
    kept = _newest.get(name)
    if kept is None or (kept.version, kept.earlier_version) != (version, earlier_version):
        kept = _newest[name] = Editions(BucketStore(), name, version, earlier_version)
    return kept
