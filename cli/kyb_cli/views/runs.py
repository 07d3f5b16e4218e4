"""Stored runs, one a line."""

from collections.abc import Iterable

from rich.console import RenderableType

from kyb.domain.run.result import RunSummary
from kyb_cli.views.layout import table
from kyb_cli.views.verdict import verdict


def runs_view(runs: Iterable[RunSummary]) -> RenderableType:
    rows = (
        (
            run.run_id,
            f"{run.created_at:%Y-%m-%d}",
            f"{run.name} ({run.country})",
            verdict(run.status, run.outcome),
            run.decision or ("chosen" if run.next_run_id else None),
        )
        for run in runs
    )
    return table(("Run", "Started", "Company", "Verdict", "Decision"), rows, unbroken=2)
