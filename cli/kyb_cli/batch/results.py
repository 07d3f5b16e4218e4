"""The file of results: a row for each row that came in, worst first."""

import csv
import io
import os
import re
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kyb.domain.errors import BadInput
from kyb.domain.run.policy import severity
from kyb.domain.run.result import Change
from kyb_cli.batch.sheet import RowRequest, Sheet, fingerprint
from kyb_cli.batch.verdict import Verdict
from kyb_cli.spreadsheet.grid import without_controls
from kyb_cli.spreadsheet.result_columns import RESULT_COLUMNS, beside_results

_NOT_WRITTEN = (".xls", ".xlsm", ".ods", ".numbers", ".json", ".tsv")
# Where the list separator is a semicolon, Excel starts a new cell at one, quoted or not.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]{0,100}[-=+@－＝＋＠])|^(?=[\t\r])""")
_NEGATIVE_NUMBER = re.compile(r"-\d[\d.,]*")


def check_destination(out: Path, source: Path) -> None:
    """Before any call is spent."""
    if out.suffix.lower() in _NOT_WRITTEN:
        raise BadInput(f"--out: name a .csv or an .xlsx file, not a {out.suffix} file.")
    if out.exists() and not out.is_file():
        raise BadInput(f"--out: {out} is not a file.")
    if out.exists() and out.samefile(source):
        raise BadInput(f"--out: {out} is the input, which is never overwritten.")
    folder = out.resolve().parent
    if not folder.is_dir():
        raise BadInput(f"--out: there is no folder {folder}.")
    if not os.access(folder, os.W_OK) or (out.exists() and not os.access(out, os.W_OK)):
        raise BadInput(f"--out: you may not write {out}.")


def write_results(out: Path, sheet: Sheet, verdicts: Mapping[str, Verdict]) -> None:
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
    if out.suffix.lower() == ".xlsx":
        from kyb_cli.spreadsheet.workbook import write_workbook

        _replace(out, write_workbook(rows))
    else:
        _replace(out, _csv(rows).encode("utf-8-sig" if sheet.table.from_excel else "utf-8"))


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


def _csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: str) -> str:
    return cell if _NEGATIVE_NUMBER.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)


def _replace(out: Path, content: bytes) -> None:
    """The file is whole, or as it was."""
    target = out.resolve()
    draft = target.with_name(f".kyb-{uuid.uuid4().hex}.part")
    try:
        draft.touch(mode=target.stat().st_mode & 0o777 if target.exists() else 0o666)
        draft.write_bytes(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
