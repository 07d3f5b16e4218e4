"""The web application: its pages, its guards and how it shows an error."""

from http import HTTPStatus
from urllib.parse import quote

from flask import Flask, redirect, request
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from kyb.domain.errors import KybError
from kyb.steps.telemetry import report_failure
from kyb_console import (
    access,
    acting,
    answering,
    api,
    asking,
    cases,
    customers,
    documents,
    origins,
    overview,
    queue,
    records,
    runs,
    sources,
    spreadsheet,
    start,
    team,
)
from kyb_console.desk import Desk, current_desk
from kyb_console.downloads import MAX_HOSTED_BYTES
from kyb_console.pages import is_for_program, page, status_of
from kyb_console.references import ReferenceConverter

MAX_BODY_BYTES = 1_000_000

# Each needs a signed-in person, unless it is an `access.PublicBlueprint`.
BLUEPRINTS = (
    api.routes,
    queue.routes,
    overview.routes,
    start.routes,
    spreadsheet.routes,
    sources.routes,
    runs.routes,
    customers.routes,
    cases.routes,
    team.routes,
    acting.routes,
    records.routes,
    asking.routes,
    documents.routes,
    documents.relay_routes,
    answering.routes,
)

_PLAIN_WORDS = {
    HTTPStatus.BAD_REQUEST: "The form did not arrive whole. Go back, and send it again.",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "That is more than the console takes at once.",
}


def make_application(desk: Desk, signing_key: str) -> Flask:
    """Instances that serve one address must share the signing key."""
    app = Flask(__name__)
    app.config.update(DESK=desk, SECRET_KEY=signing_key, MAX_CONTENT_LENGTH=MAX_BODY_BYTES)
    app.url_map.converters["reference"] = ReferenceConverter
    app.before_request(origins.refuse_other_origins)
    app.before_request(access.admit)
    app.after_request(origins.protect)
    app.after_request(_within_lambda_limit)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    if desk.sign_in:
        # Imported here, so that a console without sign-in starts without Authlib.
        from kyb_console.signin.routes import install

        install(app, desk.sign_in)
    app.register_error_handler(KybError, lambda error: _problem(status_of(error), str(error)))
    app.register_error_handler(HTTPException, _refusal)
    if desk.is_hosted:
        app.register_error_handler(Exception, _failure)
    return app


def _refusal(error: HTTPException) -> Response:
    status = HTTPStatus(error.code or HTTPStatus.INTERNAL_SERVER_ERROR)
    if status == HTTPStatus.METHOD_NOT_ALLOWED and request.method == "GET" and not is_for_program():
        # An address that takes a form lies under the page that holds the form.
        return redirect(quote(request.path.rpartition("/")[0]) or "/")
    return _problem(status, _PLAIN_WORDS.get(status, error.description or status.phrase))


def _failure(error: Exception) -> Response:
    """Flask would log the exception's text and the address, and either can hold a name."""
    return _problem(HTTPStatus.INTERNAL_SERVER_ERROR, f"That failed ({report_failure(error)}); try it again.")


def _within_lambda_limit(response: Response) -> Response:
    if current_desk().is_hosted and (response.content_length or 0) > MAX_HOSTED_BYTES:
        return _problem(HTTPStatus.BAD_GATEWAY, "This is too large to show here. An export holds all of it.")
    return response


def _problem(status: HTTPStatus, detail: str) -> Response:
    if is_for_program():
        return api.problem(status, detail)
    return page("problem.html", status, title=status.phrase, detail=detail)
