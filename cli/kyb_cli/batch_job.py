"""A batch from its rows to its file of results, with progress on standard error."""

from collections import Counter
from datetime import timedelta
from pathlib import Path

from kyb.api.client import Client, path
from kyb.batch.estimate import Spending, estimate
from kyb.batch.results import results_file
from kyb.batch.resume import Resumption, make_plan
from kyb.batch.runner import run_all
from kyb.batch.sheet import Sheet, fingerprint
from kyb.batch.verdict import Verdict
from kyb.domain.value import Value
from kyb.settings import Settings
from kyb_cli.files import replace_file
from kyb_cli.output import error_console
from kyb_cli.progress import row_progress

LOG_EVERY_RUNS = 10


class RowError(Value):
    line: int
    error: str


class Summary(Value):
    rows: int
    columns: dict[str, str]
    """The header that each field was read from."""
    other_columns: list[str]
    encoding: str | None
    """None for a workbook."""
    warnings: list[str]
    errors: list[RowError]
    duplicates: int
    reused: int
    runs: int
    calls: list[Spending]
    """As estimated before the first run."""
    file: Path | None = None
    """This and the rest are None on a dry run."""
    outcomes: dict[str, int] | None = None
    """Rows, by outcome."""
    outages: int | None = None


def prepare(
    client: Client, sheet: Sheet, max_age: timedelta, local: Settings | None
) -> tuple[Resumption, Summary]:
    """`local` is None for a deployed stack, whose rate limits cannot be read from here."""
    on = {state.source: state.version for state in client.sources() if state.on}
    requests = sheet.requests
    plan = make_plan(client, requests, client.get(path("conditions"))["digest"], max_age)
    errors = [RowError(line=entry.row.line, error=entry.error) for entry in sheet.entries if entry.error]
    columns = sheet.layout.columns
    read = {column.position for column in columns.values()}
    return plan, Summary(
        rows=len(sheet.entries),
        columns={field: column.title for field, column in columns.items()},
        other_columns=[title for at, title in enumerate(sheet.table.header) if title and at not in read],
        encoding=sheet.table.encoding,
        warnings=sheet.warnings,
        errors=errors,
        duplicates=len(sheet.entries) - len(errors) - len(requests),
        reused=len(plan.reused),
        runs=len(plan.to_run),
        calls=estimate(plan.to_run.values(), on, local.rate_limits if local else {}),
    )


def carry_out(client: Client, sheet: Sheet, plan: Resumption, out: Path, parallel: int) -> dict[str, object]:
    """Returns the fields of the summary that a dry run leaves empty."""
    verdicts = plan.reused | _follow(client, plan, parallel)
    replace_file(out, results_file(sheet, verdicts, out.suffix))
    by_row = [verdicts[fingerprint(entry.request)] for entry in sheet.entries if entry.request]
    return {
        "file": out,
        "outcomes": dict(Counter(verdict.assessment.outcome for verdict in by_row)),
        "outages": sum(verdict.met_outage for verdict in by_row),
    }


def _follow(client: Client, plan: Resumption, parallel: int) -> dict[str, Verdict]:
    verdicts: dict[str, Verdict] = {}
    total, live = len(plan.to_run), error_console.is_terminal
    with row_progress("Checking", total) as advance:
        try:
            for row, verdict in run_all(client, plan.to_run, parallel):
                verdicts[row] = verdict
                advance(1)
                if not live and (len(verdicts) % LOG_EVERY_RUNS == 0 or len(verdicts) == total):
                    error_console.print(f"Checked {len(verdicts)} of {total}")
        finally:
            if len(verdicts) < total:
                error_console.print(f"Stopped after {len(verdicts)} of {total}. The same command resumes.")
    return verdicts
