"""A run's page: the evidence. What is done about it is done on the case's page."""

from datetime import timedelta
from http import HTTPStatus

from flask import Blueprint, request
from werkzeug import Response

from kyb.api.client import EXPORT_SUFFIXES, path
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import Export
from kyb.domain.run.result import Result
from kyb.domain.value import now
from kyb.dossier.run import Dossier
from kyb_console.acting import from_page
from kyb_console.desk import current_desk
from kyb_console.documents import shown_documents
from kyb_console.downloads import download
from kyb_console.forms import go_to
from kyb_console.pages import page

routes = Blueprint("runs", __name__, url_prefix="/runs/<run_id>")

# Less than a dossier holds, since here the whole of each reply is one click away.
ALL_REPLIES_CHARS = 400_000
# A result can be read a moment before its customer's timeline has it, when any act would be stale.
ENTERING_TIME = timedelta(seconds=5)


@routes.get("")
def run_page(run_id: str, status: HTTPStatus = HTTPStatus.OK, error: str | None = None) -> Response:
    result = current_desk().client.result(run_id)
    since = request.args.get("since", type=int)
    dossier = _dossier(result)
    if dossier is None:
        return page("progress.html", status, result=result, error=error)
    if since is not None:
        return go_to(_where_work_goes_on(dossier.customer, since))
    documents = shown_documents(dossier.customer)
    return page(
        "run_page.html",
        status,
        dossier=dossier,
        customer=dossier.customer,
        documents=documents,
        address=f"/runs/{result.run_id}",
        error=error,
    )


@routes.get("/replies/<source>/<fingerprint>/<int:attempt_number>")
def raw_reply(run_id: str, source: str, fingerprint: str, attempt_number: int) -> Response:
    call = current_desk().client.reply(run_id, source, fingerprint, attempt_number)
    return Response(call.response, mimetype="text/plain")


@routes.post("/exports")
def export(run_id: str) -> Response:
    def make() -> Response:
        made = current_desk().client.post(path("runs", run_id, "exports"), format=request.form["format"])
        record = Export.model_validate(made)
        return download(made["url"], f"{record.run_id}{EXPORT_SUFFIXES[record.format]}")

    return from_page(make)


def _where_work_goes_on(customer: CustomerRecord, since: int) -> str:
    """After a check that an act started: the case that it left open or closed, or else the customer."""
    case = customer.cases[-1] if customer.cases else None
    is_touched = case is not None and (case.closed_at is None or case.last_entry > since)
    where = f"/cases/{case.case_id}" if case and is_touched else f"/customers/{customer.customer_id}"
    # A choice can lead to another customer, whose entries have other numbers.
    return f"{where}?since={min(since, customer.last_entry - 1)}"


def _dossier(result: Result) -> Dossier | None:
    """None until there is one to act on."""
    if not result.finished_at:
        return None
    client = current_desk().client
    review = client.review(result.run_id)
    customer_id = str(review.customer_id)
    customer = CustomerRecord(customer_id=customer_id)
    if review.last_entry:
        customer = client.customer(customer_id, whole=False)
    if review.run_entry and result.run_id not in customer.run_ids:
        # The entries between the run's page of the timeline and the newest are a link away.
        cursor = customer.timeline_cursor
        customer.reach_back(client.timeline(customer_id, review.run_entry))
        customer.timeline_cursor = cursor
    if result.run_id not in customer.run_ids and now() - result.finished_at < ENTERING_TIME:
        return None
    return Dossier(result, review, client.calls(result.run_id), customer, ALL_REPLIES_CHARS)
