"""What a batch will do, and what it did."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from kyb.batch.estimate import Spending
from kyb.batch.summary import Summary
from kyb.settings import RateLimit
from kyb_cli.output import plain
from kyb_cli.views.layout import section, table

_UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


def plan_view(summary: Summary, *, is_import: bool = False) -> RenderableType:
    read = ", ".join(f"{field} from “{title}”" for field, title in summary.columns.items())
    counts = {
        "to import" if is_import else "to run": summary.runs,
        "in the book already" if is_import else "reused from an earlier batch": summary.reused,
        "duplicates": summary.duplicates,
        "with errors": len(summary.errors),
    }
    lines = [
        f"Reading {read}.",
        *([f"Only copied: {', '.join(summary.other_columns)}."] if summary.other_columns else []),
        f"Rows: {summary.rows} ({', '.join(f'{what}: {count}' for what, count in counts.items() if count)}).",
    ]
    notes = (plain(f"{it.source}: {note}.", "yellow") for it in summary.calls if (note := _note(it)))
    if is_import:
        return Group(*map(plain, lines))
    return Group(*map(plain, lines), *notes)


def dry_run_view(summary: Summary, *, is_import: bool = False) -> RenderableType:
    spending = ((it.source, it.calls, ", ".join(map(_limit, it.limits)) or "none") for it in summary.calls)
    calls = table(("Source", "Calls", "Quota"), spending) if summary.calls else plain("No source is on.")
    return Group(
        plan_view(summary, is_import=is_import),
        *_errors(summary),
        section("Calls, before any corporate owner is traced", calls),
        plain(""),
        plain("This was a dry run: no source was asked and no file was written."),
    )


def outcome_view(summary: Summary) -> RenderableType:
    counts = {**(summary.outcomes or {}), "error": len(summary.errors)}
    order = ("review", "error", "request_information", "clear")
    tally = ", ".join(f"{counts[name]} {name}" for name in order if counts.get(name))
    lines = [plain(f"Wrote {summary.file}: {tally}.", "bold")]
    if summary.outages:
        lines.append(plain(f"Rows that met an outage: {summary.outages}. The same command redoes them."))
    if summary.warnings:
        lines.append(
            plain(f"Warnings about the file, printed before the first run: {len(summary.warnings)}.")
        )
    return Group(*lines)


def import_view(summary: Summary) -> RenderableType:
    done = f"Imported: {summary.runs}. There already: {summary.reused}. With an open case: {summary.cases}."
    lines = [plain(f"{done} Wrote {summary.file}." if summary.file else done, "bold")]
    if summary.outages:
        lines.append(
            plain(f"Not read in full yet: {summary.outages}. Monitoring reads them as the quotas allow.")
        )
    return Group(*_errors(summary), *lines)


def _errors(summary: Summary) -> Iterator[RenderableType]:
    if summary.errors:
        yield section("Row errors", table(("Line", "Error"), ((it.line, it.error) for it in summary.errors)))


def _note(spending: Spending) -> str | None:
    if spending.over_quota:
        return f"{spending.calls} calls are more than its quota, so later rows will end as outages"
    if spending.wait_s >= 60:
        return f"its rate limit makes this take {spending.wait_s // 60} min or more"
    return None


def _limit(limit: RateLimit) -> str:
    count, unit = next((limit.window_s // size, unit) for size, unit in _UNITS if limit.window_s % size == 0)
    return f"{limit.calls} per {unit}" if count == 1 else f"{limit.calls} per {count} {unit}s"
