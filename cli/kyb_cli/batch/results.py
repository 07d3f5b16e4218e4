"""The file of results: a row for each row that came in, worst first."""

import csv
import io
import os
import re
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kyb.domain.errors import BadInput
from kyb.domain.policy import severity
from kyb_cli.batch.resume import Verdict
from kyb_cli.batch.sheet import Entry, Sheet, fingerprint

COLUMNS = ["run_id", "status", "outcome", "risk", "review_required", "reasons"]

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
    own = sheet.table.header
    # A file of results that is fed back in gets new verdicts in place of its old ones.
    if own[-len(COLUMNS) :] == COLUMNS:
        own = own[: -len(COLUMNS)]
    judged = [(it, verdicts[fingerprint(it.request)] if it.request else None) for it in sheet.entries]
    judged.sort(key=lambda pair: _rank(pair[1]), reverse=True)
    rows = [
        [*(f"input_{title}" if title in COLUMNS else title for title in own), *COLUMNS],
        *([*entry.row.cells[: len(own)], *_cells(entry, verdict)] for entry, verdict in judged),
    ]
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


def _cells(entry: Entry, verdict: Verdict | None) -> list[str]:
    if verdict is None:
        return ["", "error", "", "unknown", "true", f"bad_row: line {entry.row.line}: {entry.error}"]
    found = verdict.assessment
    reasons = " | ".join(f"{reason.code}: {reason.message}" for reason in found.reasons)
    required = str(found.review_required).lower()
    return [verdict.run_id, verdict.status, found.outcome, found.risk, required, reasons]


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
