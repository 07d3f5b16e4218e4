"""What `kyb screen` prints of each row."""

from collections.abc import Mapping, Sequence

from rich.console import Group, RenderableType

from kyb.domain.run.screening import Hit
from kyb.screening.matching.comparable import can_be_compared
from kyb.screening.screen import gravest_first
from kyb.spreadsheet.names import NamedRow
from kyb_cli.output import plain
from kyb_cli.views.hits import screened_names_view

HitsByParty = Mapping[str, Sequence[Hit]]


def not_compared(row: NamedRow) -> list[str]:
    return [party.name for party in row.parties if not can_be_compared(party)]


def screened_json(row: NamedRow, hits: HitsByParty, lists: Mapping[str, str]) -> dict[str, object]:
    names = [party.name for party in row.parties]
    return {
        "name": names[0] if names else "",
        "hits": gravest_first(hit for party in row.parties for hit in hits[party.id]),
        "lists": {} if row.error else lists,
        "names": names,
        "not_compared": not_compared(row),
        "line": row.line,
        "error": row.error,
    }


def screened_view(rows: Sequence[NamedRow], hits: HitsByParty, lists: Mapping[str, str]) -> RenderableType:
    view = screened_names_view([(party, hits[party.id]) for row in rows for party in row.parties], lists)
    if unread := [row for row in rows if row.error]:
        return Group(view, plain(f"Rows that could not be screened: {len(unread)}.", "bold yellow"))
    return view
