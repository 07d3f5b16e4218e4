"""A batch or an import from a spreadsheet.

No request may take long and the console keeps nothing, so the browser holds the file and the rows, and
brings a few of them at a time. The stack's own runs are the only record, as they are for the commands.
"""

import time
from pathlib import Path
from typing import Any

from flask import Blueprint, jsonify, request
from pydantic import AwareDatetime, Field, ValidationError
from werkzeug import Response

from kyb.api.client import path
from kyb.batch.book import read_book
from kyb.batch.importing import imports_of, require_lists, send
from kyb.batch.results import results_file
from kyb.batch.resume import start_or_reuse
from kyb.batch.sheet import Sheet, fingerprint, read_sheet
from kyb.batch.summary import summarise
from kyb.batch.verdict import Verdict, verdict_if_ended
from kyb.domain.customer.imported import NewImport
from kyb.domain.errors import BadInput, Forbidden, KybError, TooLarge, describe
from kyb.domain.run.request import Request
from kyb.domain.value import Value, now
from kyb.spreadsheet.table import GivenFile
from kyb_console.api import problem
from kyb_console.desk import current_desk
from kyb_console.downloads import attachment
from kyb_console.pages import page, status_of

routes = Blueprint("spreadsheet", __name__, url_prefix="/spreadsheet")

# The file and its verdicts must fit in one request to Lambda.
MAX_ROWS = 3000
MAX_FILE_MB = 2
_MAX_BODY_BYTES = 20_000_000
STEP_S = 12
"""No row is begun after this long. The browser brings the rest again."""


class Job(Value):
    """One company of the file, and how far it has come."""

    key: str
    lines: tuple[int, ...]
    to_check: Request | None = None
    to_import: NewImport | None = None
    run_id: str | None = None
    is_new: bool | None = None
    """Whether an import would record anything, once the dry run has asked."""
    verdict: Verdict | None = None
    error: str | None = None


class Step(Value):
    began: AwareDatetime
    conditions: str
    dry_run: bool
    jobs: tuple[Job, ...] = Field(max_length=100)


class Ended(Value):
    verdicts: dict[str, Verdict]
    errors: dict[str, str]


@routes.before_request
def _make_room() -> None:
    request.max_content_length = _MAX_BODY_BYTES


@routes.errorhandler(KybError)
def _refused(error: KybError) -> Response:
    """The reader names the commands' options, which are fields of the form here."""
    detail = str(error)
    for option in ("encoding", "date-order", "copy-only", "country"):
        detail = detail.replace(f"--{option}", f"“{option.replace('-', ' ').capitalize()}”")
    return problem(status_of(error), detail)


@routes.errorhandler(ValidationError)
def _malformed(error: ValidationError) -> Response:
    return _refused(BadInput(describe(error)))


@routes.get("")
def upload() -> Response:
    return page("spreadsheet.html", max_rows=MAX_ROWS, max_mb=MAX_FILE_MB)


@routes.post("/plan")
def plan() -> Response:
    client, sheet = current_desk().client, _sheet()
    imports = imports_of(sheet)
    if imports:
        require_lists(client)
    requests = {fingerprint(each): each for each in sheet.requests}
    lines: dict[str, list[int]] = {key: [] for key in imports or requests}
    for entry in sheet.entries:
        if entry.request:
            lines[fingerprint(entry.request)].append(entry.row.line)
    jobs = (
        Job(key=key, lines=tuple(at), to_import=imports.get(key), to_check=None if imports else requests[key])
        for key, at in lines.items()
    )
    return jsonify(
        summary=summarise(client, sheet, requests.values(), {}).model_dump(mode="json"),
        has_documents=any(entry.documents for entry in sheet.entries),
        began=now().isoformat(),
        conditions=client.get(path("conditions"))["digest"],
        jobs=[_sent(job) for job in jobs],
    )


@routes.post("/steps")
def step() -> Response:
    asked, deadline = Step.model_validate_json(request.get_data()), time.monotonic() + STEP_S
    jobs = (_advanced(job, asked) if time.monotonic() < deadline else job for job in asked.jobs)
    return jsonify(jobs=[_sent(job) for job in jobs])


@routes.post("/results")
def results() -> Response:
    ended = Ended.model_validate_json(request.files["ended"].read())
    sheet = _sheet().refusing(ended.errors)
    if any(fingerprint(each) not in ended.verdicts for each in sheet.requests):
        raise BadInput("The file has changed since it was checked. Begin again with its dry run.")
    suffix = ".xlsx" if sheet.table.encoding is None else ".csv"
    return attachment(results_file(sheet, ended.verdicts, suffix), f"results{suffix}")


def _sheet() -> Sheet:
    form, file = request.form, request.files["file"]
    is_import = form.get("work") == "import"
    if not current_desk().may("approver" if is_import else "analyst"):
        raise Forbidden("An import needs an approver." if is_import else "A batch needs an analyst.")
    content = file.read()
    if len(content) > MAX_FILE_MB * 1_000_000:
        raise TooLarge(f"The console takes a file of up to {MAX_FILE_MB} MB. Split it, or save it as XLSX.")
    given = GivenFile(
        Path(" ".join((file.filename or "").split())[-200:] or "spreadsheet"),
        content,
        encoding=form.get("encoding") or None,
        date_order=form.get("date_order") if form.get("date_order") in ("dmy", "mdy") else None,
        copy_only=form.get("copy_only", "").split(";"),
    )
    defaults = {"country": country} if (country := form.get("country", "").strip()) else {}
    return read_book(given, defaults, MAX_ROWS) if is_import else read_sheet(given, defaults, MAX_ROWS)


def _advanced(job: Job, asked: Step) -> Job:
    client = current_desk().client
    if job.run_id:
        verdict = verdict_if_ended(client, job.run_id, is_import=job.to_import is not None)
        return job.model_copy(update={"verdict": verdict})
    try:
        if job.to_import:
            receipt = send(client, job.to_import, dry_run=asked.dry_run)
            run_id = None if asked.dry_run else receipt.run_id
            return job.model_copy(update={"run_id": run_id, "is_new": receipt.is_new})
        if job.to_check and not asked.dry_run:
            run_id = start_or_reuse(client, job.to_check, asked.conditions, asked.began)
            return job.model_copy(update={"run_id": run_id})
    except BadInput as error:
        return job.model_copy(update={"error": str(error)})
    return job


def _sent(job: Job) -> dict[str, Any]:
    return job.model_dump(mode="json", exclude_defaults=True)
