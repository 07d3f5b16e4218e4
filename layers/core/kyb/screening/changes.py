"""What changed between two editions of a list, and whom the change touches."""

from dataclasses import dataclass

from kyb.domain.run.party import Party
from kyb.domain.run.screening import Hit
from kyb.screening.hits import find_hits
from kyb.screening.index import Index
from kyb.screening.library import open_edition
from kyb.storage.lists import ListStore


@dataclass(frozen=True)
class ListChanges:
    list_name: str
    positions: set[int]
    """Of the entries that were added, changed or reweighed. On the others, every party's hits are as before.

    An entry is reweighed when one of its words becomes rarer or commoner on the list. Either can make a hit:
    a lighter word costs less when a party's name lacks it.
    """
    touched: Index
    """Those entries alone."""
    later: Index
    """The whole of the later edition."""

    def hits(self, party: Party) -> list[Hit]:
        """Exactly those that a full screening finds on the added, changed and reweighed entries."""
        return find_hits(party, self.list_name, self.touched)


def changes_between(
    store: ListStore, name: str, earlier_version: str, later_version: str
) -> ListChanges | None:
    """None when either edition cannot be read, and only a full screening will do."""
    later = open_edition(store, name, later_version)
    earlier = open_edition(store, name, earlier_version)
    if later is None or earlier is None:
        return None
    earlier_lines, earlier_rows, names = set(earlier.lines), set(earlier.names.rows), later.names
    positions = {position for position, line in enumerate(later.lines) if line not in earlier_lines}
    # A row holds a name's words and their weights, and nothing of the entry's place in the list.
    positions.update(at for at, row in zip(names.entries, names.rows, strict=True) if row not in earlier_rows)
    return ListChanges(name, positions, later.only(positions), later)
