"""The file of results: a row for each row that came in, worst first."""

from collections.abc import Mapping

from kyb.batch.sheet import RowRequest, Sheet, fingerprint
from kyb.batch.verdict import Verdict
from kyb.domain.run.policy import severity
from kyb.spreadsheet.grid import without_controls
from kyb.spreadsheet.result_columns import RESULT_COLUMNS, beside_results
from kyb.spreadsheet.writing import file_content

_OF_THE_CUSTOMER = {"customer_status", "case_id", "case_state"}


def results_file(sheet: Sheet, verdicts: Mapping[str, Verdict], suffix: str) -> bytes:
    """`verdicts` are by the request's fingerprint."""
    # Two rows can be one customer, whose state is then that after both of their runs.
    oldest_first = sorted(verdicts.values(), key=lambda verdict: verdict.last_entry)
    newest = {verdict.customer_id: verdict for verdict in oldest_first}
    judged = [(it, verdicts[fingerprint(it.request)] if it.request else None) for it in sheet.entries]
    rows = [[*map(beside_results, sheet.table.header), *RESULT_COLUMNS]]
    for entry, verdict in sorted(judged, key=lambda pair: _rank(*pair), reverse=True):
        added = {"warnings": " | ".join(map(str, entry.row.notes))}
        if verdict:
            added |= verdict.model_dump() | newest[verdict.customer_id].model_dump(include=_OF_THE_CUSTOMER)
            added["review_required"] = str(verdict.review_required).lower()
        else:
            added |= _error_cells(entry)
        rows.append([*entry.row.cells, *(without_controls(added.get(title, "")) for title in RESULT_COLUMNS)])
    return file_content(rows, suffix, for_excel=sheet.table.from_excel)


def _rank(entry: RowRequest, verdict: Verdict | None) -> tuple[int, ...]:
    """A row that could not be checked comes right after those to review."""
    if verdict is None:
        return True, severity("review", "low")[0], -1
    is_accepted = entry.standing is not None and not verdict.review_required
    return not is_accepted, *severity(verdict.outcome, verdict.risk)


def _error_cells(entry: RowRequest) -> dict[str, str]:
    reason = f"bad_row: line {entry.row.line}: {entry.error}"
    return {"status": "error", "risk": "unknown", "review_required": "true", "reasons": reason}
