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
from kyb.screening.parties.lookup import Wanted
from kyb.storage.lists import BucketStore, ListStore

MOST_LOOKED_UP = 3000


@dataclass(frozen=True)
class Editions:
    """A list as a pass found it, and as an earlier pass did. Neither is opened until it is needed."""

    store: ListStore
    name: str
    version: str
    earlier_version: str | None

    def hits(self, parties: Sequence[Party], screened: Sequence[str | None]) -> list[Hit]:
        """At least every hit that the parties did not have on the versions which they were `screened` on."""
        if self.version in screened:
            return []
        if self.earlier_version in screened and (changes := self.changes):
            return [hit for party in parties for hit in changes.hits(party)]
        return [hit for party in parties for hit in find_hits(party, self.name, self._index)]

    @cached_property
    def entry_ids(self) -> frozenset[str]:
        return self._index.ids()

    @cached_property
    def changes(self) -> ListChanges | None:
        """None also when the list is as it was."""
        if self.earlier_version is None or self.earlier_version == self.version:
            return None
        return changes_between(self.store, self.name, self.earlier_version, self.version)

    @cached_property
    def wanted(self) -> Wanted | None:
        return Wanted(self.changes.touched) if self.changes else None

    @property
    def has_changed_little(self) -> bool:
        """So little that looking the changes up is quicker than reading every customer."""
        if self.changes is None:
            return self.earlier_version == self.version
        return len(self.changes.positions) <= MOST_LOOKED_UP

    @cached_property
    def _index(self) -> Index:
        index = self.changes.later if self.changes else open_edition(self.store, self.name, self.version)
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
