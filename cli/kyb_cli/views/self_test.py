"""The report of `kyb screen --self-test`."""

from collections.abc import Iterable

from rich.console import Group, RenderableType

from kyb.screening.self_test import SelfTest
from kyb_cli.output import plain
from kyb_cli.views.layout import table


def self_test_view(test: SelfTest, most_misses: int | None = None) -> RenderableType:
    lists = (
        (used.list, used.fault or "current", f"{used.entries:,}", used.version, _day(used.refreshed_at))
        for used in test.lists
    )
    tallies = ((it.variation, it.tried, it.found, f"{it.found / it.tried:.1%}") for it in test.variations)
    shown = test.misses[:most_misses]
    misses = ((it.list, it.entry_id, it.variation, it.listed, it.screened) for it in shown)
    unshown = f" The first {len(shown)} follow; --out writes them all." if shown != test.misses else ""
    return Group(
        plain(f"Screening self-test of {test.tested_at:%Y-%m-%d %H:%M} UTC", "bold"),
        plain(f"kyb {test.release}, matcher {test.matcher}. {test.method}"),
        _table(("List", "Status", "Entries", "Version", "Refreshed"), lists),
        _table(("Variation", "Tried", "Found", "Share"), tallies),
        plain(f"Found {test.found:,} of {test.tried:,}. Missed: {len(test.misses):,}.{unshown}", "bold"),
        _table(("List", "Entry", "Variation", "Listed as", "Screened as"), misses) if shown else "",
    )


def _day(moment: object) -> str:
    return str(moment or "")[:10]


def _table(titles: Iterable[str], rows: Iterable[Iterable[object]]) -> RenderableType:
    return Group("", table(titles, rows), "")
