"""A run's page, and what an analyst does on it."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus

from flask import Blueprint, request
from werkzeug import Response

from kyb.api.client import EXPORT_SUFFIXES, path
from kyb.domain.review import Export
from kyb.dossier.run import Dossier
from kyb_console.desk import current_desk
from kyb_console.downloads import download
from kyb_console.forms import attempt, go_to, reason
from kyb_console.pages import page

routes = Blueprint("runs", __name__, url_prefix="/runs/<run_id>")

# Less than a dossier holds, since here the whole of each reply is one click away.
ALL_REPLIES_CHARS = 400_000


@routes.get("")
def run_page(run_id: str, status: HTTPStatus = HTTPStatus.OK, error: str | None = None) -> Response:
    client = current_desk().client
    result = client.result(run_id)
    if not result.finished_at:
        return page("progress.html", status, result=result, error=error)
    reference = result.request.reference
    newest = next(client.runs(reference), None) if reference else None
    return page(
        "run_page.html",
        status,
        dossier=Dossier(result, client.review(run_id), client.calls(run_id), ALL_REPLIES_CHARS),
        address=f"/runs/{result.run_id}",
        later=newest if newest and newest.created_at > result.created_at else None,
        error=error,
    )


@routes.get("/replies/<source>/<fingerprint>/<int:attempt_number>")
def raw_reply(run_id: str, source: str, fingerprint: str, attempt_number: int) -> Response:
    call = current_desk().client.reply(run_id, source, fingerprint, attempt_number)
    return Response(call.response, mimetype="text/plain")


@routes.post("/choice")
def choose(run_id: str) -> Response:
    return _act(run_id, lambda: _open(current_desk().choose(run_id, request.form["candidate_id"])))


@routes.post("/again")
def run_again(run_id: str) -> Response:
    fresh = "fresh" in request.form
    key = f"console-{request.form['form_key']}-{fresh}"
    return _act(run_id, lambda: _open(current_desk().run_again(run_id, key, fresh=fresh)))


@routes.post("/decisions")
def decide(run_id: str) -> Response:
    client, decision, seen = current_desk().client, request.form["decision"], request.form["result_hash"]
    return _act(run_id, lambda: _open(client.decide(run_id, decision, reason(), seen).run_id))


@routes.post("/clearances")
def clear(run_id: str) -> Response:
    def record() -> Response:
        clearance = current_desk().client.clear(run_id, request.form["hit_id"], reason())
        return _open(f"{run_id}#{clearance.hit_id}")

    return _act(run_id, record)


@routes.post("/exports")
def export(run_id: str) -> Response:
    def make() -> Response:
        made = current_desk().client.post(path("runs", run_id, "exports"), format=request.form["format"])
        record = Export.model_validate(made)
        return download(made["url"], f"{record.run_id}{EXPORT_SUFFIXES[record.format]}")

    return _act(run_id, make)


def _act(run_id: str, act: Callable[[], Response]) -> Response:
    return attempt(act, partial(run_page, run_id))


def _open(place: str) -> Response:
    return go_to(f"/runs/{place}")
