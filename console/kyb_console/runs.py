"""A run's page, and what an analyst does on it."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from http import HTTPStatus
from urllib.parse import quote

from flask import Blueprint, request
from werkzeug import Response

from kyb.api.client import EXPORT_SUFFIXES, path
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import Export
from kyb.domain.run.result import Result
from kyb.domain.value import now
from kyb.dossier.run import Dossier
from kyb_console.desk import current_desk
from kyb_console.documents import shown_documents
from kyb_console.downloads import download
from kyb_console.forms import attempt, go_to, last_entry, reason
from kyb_console.pages import page

routes = Blueprint("runs", __name__, url_prefix="/runs/<run_id>")

# Less than a dossier holds, since here the whole of each reply is one click away.
ALL_REPLIES_CHARS = 400_000
# A result can be read a moment before its customer's timeline has it, when any act would be stale.
ENTERING_TIME = timedelta(seconds=5)


@routes.get("")
def run_page(run_id: str, status: HTTPStatus = HTTPStatus.OK, error: str | None = None) -> Response:
    result = current_desk().client.result(run_id)
    shown = {"address": f"/runs/{result.run_id}", "error": error}
    dossier = _dossier(result)
    if dossier is None:
        return page("progress.html", status, result=result, **shown)
    documents = shown_documents(dossier.customer)
    return page(
        "run_page.html", status, dossier=dossier, customer=dossier.customer, documents=documents, **shown
    )


@routes.get("/replies/<source>/<fingerprint>/<int:attempt_number>")
def raw_reply(run_id: str, source: str, fingerprint: str, attempt_number: int) -> Response:
    call = current_desk().client.reply(run_id, source, fingerprint, attempt_number)
    return Response(call.response, mimetype="text/plain")


@routes.post("/choice")
def choose(run_id: str) -> Response:
    def start_successor() -> Response:
        client, candidate_id = current_desk().client, request.form["candidate_id"]
        why = reason() if "reason" in request.form else None
        return go_to(f"/runs/{client.choose(run_id, candidate_id, last_entry(), why)}")

    return act_on_run(run_id, start_successor)


@routes.post("/decisions")
def decide(run_id: str) -> Response:
    client, decision, seen = current_desk().client, request.form["decision"], request.form["result_hash"]
    return act_on_run(run_id, lambda: client.decide(run_id, decision, reason(), seen, last_entry()))


@routes.post("/clearances")
def clear(run_id: str) -> Response:
    client, hit_id = current_desk().client, request.form["hit_id"]
    return act_on_run(run_id, lambda: client.clear(run_id, hit_id, reason(), last_entry()), anchor=hit_id)


@routes.post("/dismissals")
def dismiss(run_id: str) -> Response:
    client, finding_id = current_desk().client, request.form["finding_id"]
    return act_on_run(run_id, lambda: client.dismiss(run_id, finding_id, reason(), last_entry()), finding_id)


@routes.post("/reinstatements")
def reinstate(run_id: str) -> Response:
    client, finding_id = current_desk().client, request.form["finding_id"]
    return act_on_run(run_id, lambda: client.reinstate(run_id, finding_id, reason(), last_entry()))


@routes.post("/exports")
def export(run_id: str) -> Response:
    def make() -> Response:
        made = current_desk().client.post(path("runs", run_id, "exports"), format=request.form["format"])
        record = Export.model_validate(made)
        return download(made["url"], f"{record.run_id}{EXPORT_SUFFIXES[record.format]}")

    return act_on_run(run_id, make)


def act_on_run(run_id: str, act: Callable[[], object], anchor: str = "") -> Response:
    then = f"/runs/{quote(run_id)}#{quote(anchor)}".removesuffix("#")
    return attempt(act, partial(run_page, run_id), then)


def _dossier(result: Result) -> Dossier | None:
    """None until there is one to act on."""
    if not result.finished_at:
        return None
    client = current_desk().client
    review = client.review(result.run_id)
    customer_id = str(review.customer_id)
    customer = client.customer(customer_id) if review.last_entry else CustomerRecord(customer_id=customer_id)
    if result.run_id not in customer.run_ids and now() - result.finished_at < ENTERING_TIME:
        return None
    return Dossier(result, review, client.calls(result.run_id), customer, ALL_REPLIES_CHARS)
