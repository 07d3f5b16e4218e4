"""What changed between two editions of a list, and whom the change touches."""

from collections.abc import Iterable
from dataclasses import dataclass

from kyb.domain.run.party import Party
from kyb.domain.run.screening import Hit
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from kyb.screening.library import open_edition
from kyb.storage.lists import ListStore


@dataclass(frozen=True)
class ListChanges:
    """The sets hold entries' ids. On any other entry, every party has just the hits that it had before."""

    list_name: str
    added: frozenset[str]
    changed: frozenset[str]
    removed: frozenset[str]
    reweighed: frozenset[str]
    """Unchanged, but one of their words became rarer or commoner on the list."""
    touched: Index
    """The added, changed and reweighed entries."""
    later: Index
    """The whole of the later edition."""

    def hits(self, party: Party) -> list[Hit]:
        """Exactly those that a full screening finds on the added, changed and reweighed entries."""
        return find_hits(party, self.list_name, self.touched)


def changes_between(
    store: ListStore, name: str, earlier_version: str, later_version: str
) -> ListChanges | None:
    """None when either edition cannot be read, and only a full screening will do."""
    current = open_edition(store, name, later_version)
    earlier = open_edition(store, name, earlier_version)
    if current is None or earlier is None:
        return None
    new, old = _only_in(current, earlier), _only_in(earlier, current)
    new_ids, old_ids = _ids(current, new), _ids(earlier, old)
    # A row holds a name's words and their weights, and nothing of the entry's place in the list.
    earlier_rows, names = set(earlier.names.rows), current.names
    reweighed = {
        entry for entry, row in zip(names.entries, names.rows, strict=True) if row not in earlier_rows
    }
    return ListChanges(
        list_name=name,
        added=new_ids - old_ids,
        changed=new_ids & old_ids,
        removed=old_ids - new_ids,
        reweighed=_ids(current, reweighed - new),
        touched=current.only(new | reweighed),
        later=current,
    )


def _only_in(index: Index, other: Index) -> set[int]:
    known = set(other.lines)
    return {position for position, line in enumerate(index.lines) if line not in known}


def _ids(index: Index, positions: Iterable[int]) -> frozenset[str]:
    return frozenset(index.entry(position).id for position in positions)
