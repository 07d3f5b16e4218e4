"""Turns API Gateway's event into a route's call, and the route's answer or error into a response."""

import base64
import codecs
import re
import threading
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver, Response
from pydantic_core import to_json

from kyb.api.routes import ROUTES
from kyb.api.routing import Call, Route
from kyb.api.schemas import Accepted, Problem
from kyb.domain.errors import BadInput, BadSetting, Conflict, KybError, NoSuchRecord, TooLarge
from kyb.steps.telemetry import Event, report_failure
from kyb.storage import aws, blobs
from kyb.storage.events import EventNotSent

# Lambda replies stop at 6 MB, and escaping the body can treble it.
MAX_REPLY_BYTES = 1_500_000

# The first row that fits wins.
_STATUSES: dict[type[Exception], HTTPStatus] = {
    BadSetting: HTTPStatus.INTERNAL_SERVER_ERROR,
    NoSuchRecord: HTTPStatus.NOT_FOUND,
    Conflict: HTTPStatus.CONFLICT,
    TooLarge: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    BadInput: HTTPStatus.BAD_REQUEST,
    **dict.fromkeys((*aws.ERRORS, EventNotSent), HTTPStatus.SERVICE_UNAVAILABLE),
    Exception: HTTPStatus.INTERNAL_SERVER_ERROR,
}
# Powertools keeps the current event on its class, and locally one process serves every call.
_resolving = threading.Lock()


def respond(event: Event) -> dict[str, Any]:
    with _resolving:
        return _resolver().resolve(event, None)  # type: ignore[arg-type]


@cache
def _resolver() -> APIGatewayHttpResolver:
    app = APIGatewayHttpResolver()
    for route in ROUTES:
        app.route(route.path.replace("{id}", "<run_id>"), route.method)(
            lambda run_id="", route=route: _answer(route, _call(app, run_id))
        )
    app.not_found(lambda _: _no_route(app.current_event.path))
    app.exception_handler(Exception)(_failure)
    return app


def _call(app: APIGatewayHttpResolver, run_id: str) -> Call:
    event = app.current_event
    sent = event.body or ""
    body = base64.b64decode(sent) if event.is_base64_encoded else sent.encode(errors="surrogatepass")
    return Call(
        run_id=unquote(run_id),
        caller=event["requestContext"].get("authorizer", {}).get("iam", {}).get("userArn", "unauthenticated"),
        body=body.removeprefix(codecs.BOM_UTF8),
        query=event.query_string_parameters,
        headers=event.headers,
    )


def _answer(route: Route, call: Call) -> Response[str]:
    answer = route.answer(call)
    body = answer if isinstance(answer, bytes) else to_json(answer)
    if len(body) > MAX_REPLY_BYTES and call.run_id:
        location = blobs.link(blobs.store(call.run_id, body, "json"))
        return Response(HTTPStatus.SEE_OTHER.value, body="", headers={"Location": location})
    headers = {"Location": f"/v1/runs/{answer.run_id}"} if isinstance(answer, Accepted) else {}
    return Response(route.status, "application/json", body.decode(), headers)


def _no_route(path: str) -> Response[str]:
    methods = [route.method for route in ROUTES if re.fullmatch(route.path.replace("{id}", "[^/]+"), path)]
    if not methods:
        return _problem(HTTPStatus.NOT_FOUND, "There is no such route.")
    return _problem(HTTPStatus.METHOD_NOT_ALLOWED, f"Use {' or '.join(methods)}.", Allow=", ".join(methods))


def _failure(error: Exception) -> Response[str]:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    detail = str(error)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        cause = report_failure(error)
        detail = detail if isinstance(error, KybError) else f"The call failed ({cause}); try it again."
    return _problem(status, detail)


def _problem(status: HTTPStatus, detail: str, **headers: str) -> Response[str]:
    problem = Problem(title=status.phrase, status=status.value, detail=detail)
    return Response(status.value, "application/problem+json", problem.model_dump_json(), headers)
