"""The page that a link opens. Its visitor is a stranger, who learns nothing but the `Question`."""

from http import HTTPStatus
from typing import Any

from flask import jsonify, request
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from kyb.api.client import path
from kyb.api.documents import send_file
from kyb.api.statuses import refusal_status
from kyb.domain.customer.asking import MAX_LINK_DOCUMENTS, WhatIsAsked
from kyb.domain.customer.attachment import Upload
from kyb.domain.customer.declaration import MAX_PEOPLE
from kyb.domain.errors import BadInput, KybError, NoSuchRecord
from kyb_console.access import PublicBlueprint
from kyb_console.api import problem
from kyb_console.asking import typed_message
from kyb_console.check_form import CheckForm
from kyb_console.desk import current_desk
from kyb_console.documents import posted_files, upload_reply
from kyb_console.forms import go_to, in_plain_words
from kyb_console.pages import page, status_of

routes = PublicBlueprint("answering", __name__)


@routes.get("/answer/<token>")
def question_page(token: str) -> Response:
    return _form_page(token, _question(token), rows=[{}])


@routes.post("/answer/<token>")
def send_answer(token: str) -> Response:
    try:
        question = _question(token)
    except NoSuchRecord:
        # After a double tap, the API knows the answer again. It refuses any other.
        return _send(token, _read_form(MultiDict()))
    files = posted_files()
    # The check's own form knows what is wrong with a row, and needs the company to say so.
    form = _read_form(MultiDict({"name": question.company, "country": question.country}))
    try:
        for file in files:
            _attach(token, str(file.filename), file.read())
        if "more" in request.form:
            return _form_page(token, _question(token), [*form.rows, {}][:MAX_PEOPLE], adding=True)
        if faults := _faults(form):
            return _form_page(token, _question(token), form.rows, HTTPStatus.BAD_REQUEST, faults=faults)
        return _send(token, form)
    except KybError as error:
        # Whatever went wrong, what was typed comes back.
        return _form_page(token, question, form.rows or [{}], status_of(error), error=_for_a_stranger(error))


@routes.get("/answered")
def thanks() -> Response:
    said = "Your answer has arrived. Whoever sent you the link will be in touch if anything else is needed."
    return page("answer/notice.html", title="Thank you", detail=said)


@routes.post("/answer/<token>/uploads")
def add_upload(token: str) -> Response:
    return upload_reply(_call("uploads", token))


@routes.post("/answer/<token>/documents")
def add_document(token: str) -> Response:
    sent = request.get_json(silent=True)
    if not isinstance(sent, dict):
        raise BadInput("Send `upload_id` and `name` as JSON.")
    return jsonify(_call("documents", token, upload_id=sent.get("upload_id"), name=sent.get("name")))


@routes.errorhandler(KybError)
def refuse(error: KybError) -> Response:
    status, detail = status_of(error), _for_a_stranger(error)
    if request.endpoint in ("answering.add_upload", "answering.add_document"):
        return problem(status, detail)
    return page("answer/notice.html", status, title="This page cannot be opened", detail=detail)


def _call(route: str, token: str, /, **body: object) -> Any:
    return current_desk().client.post(path("link", route), token=token[:200], **body)


def _question(token: str) -> WhatIsAsked:
    return WhatIsAsked.model_validate(_call("question", token))


def _attach(token: str, name: str, content: bytes) -> None:
    upload = Upload.model_validate(_call("uploads", token))
    send_file(current_desk().client, upload, content)
    _call("documents", token, upload_id=upload.upload_id, name=name)


def _send(token: str, form: CheckForm) -> Response:
    _call("answer", token, people=form.request()["people"], message=typed_message())
    return go_to("/answered")


def _read_form(company: MultiDict[str, str]) -> CheckForm:
    return CheckForm(company, [_as_shown(row) for row in CheckForm.read(request.form).rows])


def _as_shown(row: dict[str, str]) -> dict[str, str]:
    """The page hides the fields that do not apply, and they may still hold what was typed before."""
    hidden = ["birth_date", "nationality"] if row["kind"] == "company" else ["country", "number"]
    if row["roles"] == "director":
        hidden += ["pct", "owns"]
    return row | dict.fromkeys(hidden, "")


def _faults(form: CheckForm) -> dict[str, str]:
    faults = {}
    for index, row in enumerate(form.rows):
        if "owner" in row["roles"] and not row["pct"].strip():
            faults[f"people.{index}.pct"] = "Give the share, such as 25 or 33.3."
    return faults | form.faults()


def _form_page(
    token: str,
    question: WhatIsAsked,
    rows: list[dict[str, str]],
    status: HTTPStatus = HTTPStatus.OK,
    **shown: object,
) -> Response:
    defaults = {"faults": {}, "adding": False, "most_documents": MAX_LINK_DOCUMENTS}
    return page("answer/form.html", status, token=token, question=question, rows=rows, **(defaults | shown))


def _for_a_stranger(error: KybError) -> str:
    """A failure's own words are for the operator."""
    return in_plain_words(error) if refusal_status(error) else "Something went wrong on our side. Try again."
