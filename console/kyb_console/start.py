"""The page that starts a check."""

from http import HTTPStatus
from typing import get_args

from flask import Blueprint, redirect, request
from werkzeug import Response

from kyb.domain.errors import Forbidden, KybError
from kyb.domain.run.request import Profile
from kyb.domain.value import digest
from kyb_console.check_form import CheckForm
from kyb_console.desk import current_desk
from kyb_console.pages import page, status_of

routes = Blueprint("start", __name__)


@routes.get("/new")
def new_check(status: HTTPStatus = HTTPStatus.OK, **refusal: object) -> Response:
    if not current_desk().may("analyst"):
        raise Forbidden("You are a viewer: you can read everything, and only an analyst can start a check.")
    shown = {
        "rows": CheckForm.read(request.form).rows,
        "profiles": get_args(Profile),
        "demo_names": current_desk().demo_names,
        "faults": {},
    }
    return page("start.html", status, **shown | refusal)


@routes.post("/new")
def start_check() -> Response:
    desk, form = current_desk(), CheckForm.read(request.form)
    if faults := form.faults():
        return new_check(HTTPStatus.BAD_REQUEST, faults=faults)
    # The same form sent twice starts one run; a corrected one starts another.
    key = digest(request.form["form_key"], form.request())
    try:
        run_id = desk.client.start(form.request() | {"idempotency_key": key})
    except KybError as error:
        return new_check(status_of(error), error=str(error))
    return redirect(f"/runs/{run_id}", HTTPStatus.SEE_OTHER)
