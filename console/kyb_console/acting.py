"""Sends a form to the API, and answers with the page that held it. A plain act needs no code of its own."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any, cast
from urllib.parse import quote, urlencode

from flask import Blueprint, abort, current_app, request
from werkzeug import Response

from kyb.api.client import path
from kyb.domain.errors import BadInput
from kyb_console.desk import current_desk
from kyb_console.forms import attempt, go_to, last_entry, typed

routes = Blueprint("acting", __name__)

_PAGES = {"cases": "cases.case_page", "customers": "customers.customer_page", "runs": "runs.run_page"}
_OWN_FIELDS = ("page", "about", "form_key")
_REQUIRED_TEXTS = ("reason", "text")


@routes.post("/<any(cases, customers, runs):kind>/<id>/<path:act>")
def plain_act(kind: str, id: str, act: str) -> Response:
    """The form's address is the API's without `/v1`, and its fields are the body's."""
    return from_page(lambda: current_desk().client.post(path(kind, id, *act.split("/")), **_body()))


def from_page(act: Callable[[], object]) -> Response:
    """`act` gives the API's reply, or a response of its own."""
    kind, _, rest = request.form.get("page", request.path).removeprefix("/").partition("/")
    if kind not in _PAGES:
        abort(HTTPStatus.BAD_REQUEST)
    id = rest.partition("/")[0]
    # The next page tells what the entries after this one did.
    since = urlencode({"since": last_entry()}) if last_entry() is not None else ""

    def act_and_follow() -> object:
        reply = act()
        has_started_run = isinstance(reply, dict) and reply.keys() == {"run_id"}
        if not has_started_run:
            return reply
        onward = f"?{since}" if since and kind != "runs" else ""
        return go_to(f"/runs/{cast(dict[str, str], reply)['run_id']}{onward}")

    def show_again(status: HTTPStatus, error: str) -> Response:
        return cast(Response, current_app.view_functions[_PAGES[kind]](id, status, error))

    return attempt(act_and_follow, show_again, f"/{kind}/{quote(id)}?{since}".removesuffix("?"))


def _body() -> dict[str, Any]:
    """A name that ends in `[]` is a list. A field that was left empty is left out."""
    body: dict[str, Any] = {}
    for name, values in request.form.lists():
        if name.endswith("[]"):
            if not any(values):
                raise BadInput("Tick at least one.")
            body[name.removesuffix("[]")] = [value for value in values if value]
        elif name not in _OWN_FIELDS:
            body[name] = typed(name, is_required=name in _REQUIRED_TEXTS)
    return body
