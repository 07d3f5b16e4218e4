"""What a batch or an import will do, and what it did."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from kyb.api.client import Client
from kyb.batch.estimate import Spending, estimate
from kyb.batch.sheet import Sheet, fingerprint
from kyb.batch.verdict import Verdict
from kyb.domain.run.request import Request
from kyb.domain.value import Value
from kyb.settings import RateLimit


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
    cases: int | None = None
    """The customers that have an open case."""

    def after(self, sheet: Sheet, verdicts: Mapping[str, Verdict], file: Path | None) -> "Summary":
        by_row = [verdicts[fingerprint(entry.request)] for entry in sheet.entries if entry.request]
        done = {
            "file": file,
            "errors": _errors(sheet),
            "outcomes": dict(Counter(verdict.outcome for verdict in by_row)),
            "outages": sum(verdict.met_outage for verdict in by_row),
            "cases": len({verdict.customer_id for verdict in by_row if verdict.case_id}),
        }
        return self.model_copy(update=done)


def summarise(
    client: Client, sheet: Sheet, to_run: Collection[Request], own_limits: Mapping[str, Sequence[RateLimit]]
) -> Summary:
    """`own_limits` are those of the local stack. A deployed one's cannot be read from here."""
    on = {state.source for state in client.sources() if state.on}
    errors, columns, distinct = _errors(sheet), sheet.layout.columns, len(sheet.requests)
    read = {column.position for column in columns.values()}
    return Summary(
        rows=len(sheet.entries),
        columns={field: column.title for field, column in columns.items()},
        other_columns=[title for at, title in enumerate(sheet.table.header) if title and at not in read],
        encoding=sheet.table.encoding,
        warnings=sheet.warnings,
        errors=errors,
        duplicates=len(sheet.entries) - len(errors) - distinct,
        reused=distinct - len(to_run),
        runs=len(to_run),
        calls=estimate(to_run, on, own_limits),
    )


def _errors(sheet: Sheet) -> list[RowError]:
    return [RowError(line=entry.row.line, error=entry.error) for entry in sheet.entries if entry.error]
