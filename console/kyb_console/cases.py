"""The case page, and what an analyst does on it."""

from collections.abc import Callable
from http import HTTPStatus

from flask import Blueprint, abort, redirect, request
from werkzeug import Response

from kyb.api.client import EXPORT_SUFFIXES
from kyb.domain.errors import KybError
from kyb.dossier.case import Case
from kyb.dossier.timeline import timeline
from kyb_console.desk import current_desk
from kyb_console.pages import page, status_of

routes = Blueprint("cases", __name__, url_prefix="/runs/<run_id>")


@routes.get("")
def case(run_id: str, status: HTTPStatus = HTTPStatus.OK, error: str | None = None) -> Response:
    client = current_desk().client
    result = client.result(run_id)
    if not result.finished_at:
        return page("progress.html", status, result=result, error=error)
    reference = result.request.reference
    newest = next(client.runs(reference), None) if reference else None
    return page(
        "desk.html",
        status,
        case=Case(result, client.review(run_id), client.calls(run_id)),
        later=newest if newest and newest.created_at > result.created_at else None,
        error=error,
    )


@routes.get("/replies/<int:number>")
def raw_reply(run_id: str, number: int) -> Response:
    steps = timeline(current_desk().client.calls(run_id))
    if not 1 <= number <= len(steps):
        abort(404, "This run made no such call.")
    return Response(steps[number - 1].reply, mimetype="text/plain")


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
    return _act(run_id, lambda: _open(client.decide(run_id, decision, _reason(), seen).run_id))


@routes.post("/clearances")
def clear(run_id: str) -> Response:
    def record() -> Response:
        clearance = current_desk().client.clear(run_id, request.form["hit_id"], _reason())
        return _open(f"{run_id}#{clearance.hit_id}")

    return _act(run_id, record)


@routes.post("/exports")
def export(run_id: str) -> Response:
    def download() -> Response:
        made, content = current_desk().client.export(run_id, request.form["format"])
        disposition = f'attachment; filename="{made.run_id}{EXPORT_SUFFIXES[made.format]}"'
        return Response(content, 200, {"Content-Disposition": disposition}, "application/octet-stream")

    return _act(run_id, download)


def _act(run_id: str, action: Callable[[], Response]) -> Response:
    """A refusal shows the case again, with the cause and with what was typed."""
    try:
        return action()
    except KybError as error:
        return case(run_id, status_of(error), str(error))


def _open(case_path: str) -> Response:
    return redirect(f"/runs/{case_path}", HTTPStatus.SEE_OTHER)


def _reason() -> str:
    # Browsers send each line break as two characters, and count it as one.
    return request.form["reason"].replace("\r\n", "\n")
