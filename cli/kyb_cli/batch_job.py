"""A batch or an import from its rows to its file of results, with progress on standard error."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path

from kyb.api.client import Client, path
from kyb.batch.results import results_file
from kyb.batch.resume import make_plan
from kyb.batch.runner import run_all
from kyb.batch.sheet import Sheet
from kyb.batch.summary import Summary, summarise
from kyb.batch.verdict import Verdict, verdict_if_ended
from kyb.settings import RateLimit
from kyb_cli.files import replace_file
from kyb_cli.output import error_console
from kyb_cli.progress import row_progress
from kyb_cli.views.batch import plan_view

LOG_EVERY_RUNS = 10

Limits = Mapping[str, Sequence[RateLimit]]


def run_batch(
    client: Client, sheet: Sheet, out: Path | None, *, max_age: timedelta, limits: Limits, parallel: int
) -> Summary:
    """With no `out` it is a dry run."""
    plan = make_plan(client, sheet.requests, client.get(path("conditions"))["digest"], max_age)
    summary = summarise(client, sheet, plan.to_run.values(), limits)
    if out is None:
        return summary
    error_console.print(plan_view(summary))

    def start(row: str) -> str:
        return client.start(plan.to_run[row].model_dump(mode="json"))

    ending = run_all(plan.to_run, start, partial(verdict_if_ended, client), parallel)
    verdicts = plan.reused | with_progress(ending, len(plan.to_run))
    replace_file(out, results_file(sheet, verdicts, out.suffix))
    return summary.after(sheet, verdicts, out)


def with_progress(ending: Iterable[tuple[str, Verdict]], total: int) -> dict[str, Verdict]:
    verdicts: dict[str, Verdict] = {}
    with row_progress("Checking", total) as advance:
        try:
            for row, verdict in ending:
                verdicts[row] = verdict
                advance(1)
                is_due = len(verdicts) % LOG_EVERY_RUNS == 0 or len(verdicts) == total
                if is_due and not error_console.is_terminal:
                    error_console.print(f"Checked {len(verdicts)} of {total}")
        except BaseException:
            error_console.print(f"Stopped after {len(verdicts)} of {total}. The same command resumes.")
            raise
    return verdicts
