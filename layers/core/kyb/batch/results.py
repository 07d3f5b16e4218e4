"""The file of results: a row for each row that came in, worst first."""

from collections.abc import Mapping

from kyb.batch.sheet import RowRequest, Sheet, fingerprint
from kyb.batch.verdict import Verdict
from kyb.domain.run.policy import severity
from kyb.domain.run.result import Change
from kyb.spreadsheet.grid import without_controls
from kyb.spreadsheet.result_columns import RESULT_COLUMNS, beside_results
from kyb.spreadsheet.writing import file_content


def results_file(sheet: Sheet, verdicts: Mapping[str, Verdict], suffix: str) -> bytes:
    """`verdicts` are by the request's fingerprint."""
    # Two rows can be one customer, whose state is then that after both of their runs.
    oldest_first = sorted(verdicts.values(), key=lambda verdict: verdict.customer.last_entry)
    newest = {verdict.customer.customer_id: verdict for verdict in oldest_first}
    judged = [(it, verdicts[fingerprint(it.request)] if it.request else None) for it in sheet.entries]
    rows = [[*map(beside_results, sheet.table.header), *RESULT_COLUMNS]]
    for entry, verdict in sorted(judged, key=lambda pair: _rank(pair[1]), reverse=True):
        added = {"warnings": " | ".join(map(str, entry.row.notes))}
        if verdict:
            added |= _verdict_cells(verdict) | _customer_cells(newest[verdict.customer.customer_id])
        else:
            added |= _error_cells(entry)
        rows.append([*entry.row.cells, *(without_controls(added.get(title, "")) for title in RESULT_COLUMNS)])
    return file_content(rows, suffix, for_excel=sheet.table.from_excel)


def _rank(verdict: Verdict | None) -> tuple[int, int]:
    """A row that could not be checked comes right after those to review."""
    if verdict is None:
        return severity("review", "low")[0], -1
    return severity(verdict.assessment.outcome, verdict.assessment.risk)


def _error_cells(entry: RowRequest) -> dict[str, str]:
    reason = f"bad_row: line {entry.row.line}: {entry.error}"
    return {"status": "error", "risk": "unknown", "review_required": "true", "reasons": reason}


def _verdict_cells(verdict: Verdict) -> dict[str, str]:
    found = verdict.assessment
    return {
        "run_id": verdict.run_id,
        "status": verdict.status,
        "outcome": found.outcome,
        "risk": found.risk,
        "review_required": str(found.review_required).lower(),
        "reasons": " | ".join(f"{reason.code}: {reason.message}" for reason in found.reasons),
        "changes": " | ".join(map(_change, verdict.changes)),
    }


def _customer_cells(verdict: Verdict) -> dict[str, str]:
    cells = {"customer_id": verdict.customer.customer_id, "customer_status": verdict.customer.status}
    if case := verdict.open_case:
        cells |= {"case_id": case.case_id, "case_state": case.state}
    return cells


def _change(change: Change) -> str:
    return f"{change.fact}: {change.before or 'none'} -> {change.after or 'none'}"
