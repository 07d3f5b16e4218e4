"""The page that a link opens. Its visitor is a stranger, who learns nothing but the `Question`."""

import re
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from flask import redirect, request
from werkzeug import Response
from werkzeug.datastructures import FileStorage, MultiDict

from kyb.api.client import path
from kyb.api.documents import send_file
from kyb.api.statuses import refusal_status
from kyb.domain.customer.asking import MAX_LINK_DOCUMENTS, WhatIsAsked, link_path
from kyb.domain.customer.attachment import Upload, check_room, check_size
from kyb.domain.errors import BadInput, KybError, NoSuchRecord, TooOften
from kyb_console.access import PublicBlueprint
from kyb_console.answer_form import AnswerForm, StagedFile
from kyb_console.api import problem
from kyb_console.desk import current_desk
from kyb_console.documents import posted_files, upload_reply
from kyb_console.forms import in_plain_words
from kyb_console.pages import page, status_of

routes = PublicBlueprint("answering", __name__)

# A hundred people have more fields than a form may have by default.
_MOST_FIELDS = 2000
# A request has 29 seconds, and reading one file can take 12.
_ATTACH_FOR_S = 12
_EMPTY = "The answer is empty. Name a person, add a document or write a message."


@routes.get("/answer/<token>")
def question_page(token: str) -> Response:
    form = AnswerForm(MultiDict())
    return _form_page(form, _question(token, form))


@routes.post("/answer/<token>")
def take_step(token: str) -> Response:
    """Whatever goes wrong, what was typed comes back."""
    request.max_form_parts = _MOST_FIELDS
    files, form, question = posted_files(), AnswerForm(request.form), None
    new_link = re.search(r"/answer/([\w-]+)", request.form.get("new_link", ""), re.ASCII)
    if new_link and new_link[1] != token:
        return redirect(link_path(new_link[1]), HTTPStatus.TEMPORARY_REDIRECT)
    try:
        question = _open_question(token, form)
        if question is None:
            return _after_the_end(token, form)
        _stage(token, form, files)
        if request.form.get("step") in ("check", "send"):
            return _check_or_send(token, form, question)
        return _edit(form, question)
    except KybError as error:
        return _form_page(form, question, status_of(error), error=_for_a_stranger(error))


@routes.post("/answer/<token>/uploads")
def add_upload(token: str) -> Response:
    return upload_reply(_call("uploads", token))


@routes.errorhandler(KybError)
def refuse(error: KybError) -> Response:
    status, detail = status_of(error), _for_a_stranger(error)
    if request.endpoint == "answering.add_upload":
        return problem(status, detail)
    return page("answer/notice.html", status, detail=detail)


def _edit(form: AnswerForm, question: WhatIsAsked) -> Response:
    form.remove_row(request.form.get("remove", ""))
    form.remove_file(request.form.get("remove_file", ""))
    added = form.add_row(request.form.get("add", ""))
    return _form_page(form, question, focus=f"name-{added}")


def _check_or_send(token: str, form: AnswerForm, question: WhatIsAsked) -> Response:
    if faults := form.faults():
        return _form_page(form, question, HTTPStatus.BAD_REQUEST, faults=faults)
    if not (form.answer() or form.files or question.received):
        raise BadInput(_EMPTY)
    is_sure = "confirmed" in request.form or not form.doubts()
    if request.form["step"] == "check" or not is_sure:
        return page("answer/check.html", answer=form, has_files_left=False)
    if not _attach(token, form):
        return _after_the_end(token, form)
    if form.files:
        return page("answer/check.html", answer=form, has_files_left=True)
    return _send(token, form)


def _after_the_end(token: str, form: AnswerForm) -> Response:
    """After a double tap, the API knows the answer again. It refuses any other."""
    if request.form.get("step") == "send":
        with suppress(NoSuchRecord):
            return _send(token, form)
    return page("answer/ended.html", HTTPStatus.NOT_FOUND, answer=form)


def _send(token: str, form: AnswerForm) -> Response:
    _call("answer", token, **form.answer())
    return page("answer/thanks.html", answer=form)


def _stage(token: str, form: AnswerForm, files: list[FileStorage]) -> None:
    """Only without scripts do files come with the form. One that is refused holds up no other."""
    refusals = []
    for file in files:
        try:
            content = file.read()
            check_size(len(content))
            check_room(len(form.files) + len(form.typed.getlist("received")), MAX_LINK_DOCUMENTS)
            upload = Upload.model_validate(_call("uploads", token))
            send_file(current_desk().client, upload, content)
            form.add_file(StagedFile(upload.upload_id, str(file.filename)))
        except KybError as error:
            refusals.append(f"We could not take “{file.filename}”. {_for_a_stranger(error)}")
    if refusals:
        raise BadInput(" ".join(refusals))


def _attach(token: str, form: AnswerForm) -> bool:
    """As many of the files as there is time for. False if the link ended meanwhile."""
    deadline = time.monotonic() + _ATTACH_FOR_S
    for file in form.files:
        if time.monotonic() > deadline:
            break
        try:
            _call("documents", token, **file._asdict())
            form.typed.add("received", file.name)
        except TooOften:
            raise
        except KybError as error:
            is_gone = isinstance(error, NoSuchRecord)
            # The first tap of two may have taken it, and may have ended the link too.
            question = _open_question(token, form)
            if question is None:
                return False
            if not (is_gone and file.name in question.received):
                form.remove_file(file.upload_id)
                why = "It was added too long ago. Add it again." if is_gone else _for_a_stranger(error)
                raise BadInput(f"We could not take “{file.name}”, so it is off the list. {why}") from None
        form.remove_file(file.upload_id)
    return True


def _call(route: str, token: str, /, **body: object) -> Any:
    return current_desk().client.post(path("link", route), token=token[:200], **body)


def _question(token: str, form: AnswerForm) -> WhatIsAsked:
    question = WhatIsAsked.model_validate(_call("question", token))
    form.take_in(question)
    return question


def _open_question(token: str, form: AnswerForm) -> WhatIsAsked | None:
    try:
        return _question(token, form)
    except NoSuchRecord:
        return None


def _form_page(
    form: AnswerForm, question: WhatIsAsked | None, status: HTTPStatus = HTTPStatus.OK, **shown: object
) -> Response:
    for body in form.bodies:
        if not body.rows:
            form.add_row(body.key)
    defaults: dict[str, object] = {"faults": {}, "focus": None, "most_documents": MAX_LINK_DOCUMENTS}
    return page("answer/form.html", status, answer=form, question=question, **(defaults | shown))


def _for_a_stranger(error: KybError) -> str:
    """A failure's own words are for the operator."""
    return in_plain_words(error) if refusal_status(error) else "Something went wrong on our side. Try again."
