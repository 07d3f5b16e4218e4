"""The management figures."""

from collections.abc import Iterable

from rich.console import Group, RenderableType

from kyb.domain.book.overview import Overview
from kyb.dossier.charts import BarChart
from kyb.dossier.overview import Headline, OverviewPage
from kyb_cli.output import plain
from kyb_cli.views.layout import section, table


def overview_view(overview: Overview) -> RenderableType:
    page = OverviewPage(overview)
    return Group(
        *([plain(page.caveat, "yellow")] if page.caveat else []),
        section("The book now", _headlines(page.standing), "", _charts(page.standing_charts)),
        section(f"What happened: {page.period}", _headlines(page.happened), "", _charts(page.period_charts)),
    )


def _headlines(headlines: Iterable[Headline]) -> RenderableType:
    rows = [(it.label, plain(it.value, "bold red" if it.tone else "bold"), it.note) for it in headlines]
    return table(("", "", ""), rows, unbroken=2)


def _charts(charts: Iterable[BarChart]) -> RenderableType:
    rows = [
        (chart.title, "; ".join(f"{bar.label}: {bar.count:,}" for bar in chart.bars if bar.count) or "None")
        for chart in charts
    ]
    return table(("", ""), rows, unbroken=1)
