"""Hits as an analyst reads them: who, which entry, and what agrees."""

from collections.abc import Mapping, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from kyb.domain.run.party import Party
from kyb.domain.run.screening import Comparison, Hit
from kyb.screening.matching.comparable import can_be_compared
from kyb_cli.output import plain

_STYLES = {"confirmed": "bold red", "potential": "bold yellow", "discounted": "dim", "cleared": "dim"}


def hits_view(hits: Sequence[Hit]) -> RenderableType:
    return Group(*map(_hit, hits))


def screened_names_view(
    results: Sequence[tuple[Party, Sequence[Hit]]], lists: Mapping[str, str]
) -> RenderableType:
    used = [name for name, status in lists.items() if status != "missing"]
    missing = [name for name in lists if name not in used]
    with_hits = len([hits for _, hits in results if hits])
    summary = f"{with_hits} of {len(results)} with a hit on {', '.join(used)}."
    return Group(
        *(hits_view(hits) if hits else _no_hit(party) for party, hits in results),
        Text(),
        Text(f"{summary} Not screened against {', '.join(missing)}." if missing else summary),
    )


def _no_hit(party: Party) -> Text:
    return Text.assemble("no hit  " if can_be_compared(party) else "not compared  ", plain(party.name))


def _hit(hit: Hit) -> RenderableType:
    heading = Text.assemble((hit.status, _STYLES[hit.status]), "  ", plain(hit.party_name, "bold"))
    programmes = f" ({', '.join(hit.programmes)})" if hit.programmes else ""
    details = [
        plain(f"{hit.matched_name}: {hit.list} {hit.entry_id}{programmes}"),
        *map(plain, hit.grounds),
        *(_comparison(item) for item in hit.comparisons if item.party or item.entry),
        plain(f"score {hit.score:.2f}, hit {hit.id}", "dim"),
        *([plain(hit.url, "dim")] if hit.url else []),
    ]
    return Group(heading, Padding(Group(*details), (0, 0, 0, 2), expand=False))


def _comparison(item: Comparison) -> Text:
    finding = f"{item.field} {item.verdict}".replace("_", " ")
    return plain(f"{finding}: {item.party or 'not given'} / listed {item.entry or 'without one'}")
