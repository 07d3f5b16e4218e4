"""Turns API Gateway's event into a route's call, and the route's answer or error into a response."""

import base64
import codecs
import re
import threading
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from aws_lambda_powertools.event_handler import APIGatewayHttpResolver, Response
from aws_lambda_powertools.event_handler.middlewares import NextMiddleware
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError
from pydantic import JsonValue, ValidationError
from pydantic_core import to_json

from kyb.api.problems import failure, invalid, problem
from kyb.api.routes import areas_near
from kyb.api.routing import Area, caller
from kyb.api.segments import from_segment
from kyb.domain.errors import BadInput, TooLarge, describe
from kyb.domain.run.request import MAX_REQUEST_BYTES
from kyb.domain.value import Root
from kyb.steps.telemetry import Event
from kyb.storage import blobs, upgrade

# Lambda replies stop at 6 MB, and escaping the body can treble it.
MAX_REPLY_BYTES = 1_500_000
_CUSTOMERS = "/v1/customers/"

# Powertools keeps the current event on its class, and locally one process serves every call.
_resolving = threading.Lock()


def respond(event: Event) -> dict[str, Any]:
    method = event["requestContext"]["http"]["method"]
    path = _routable(method, event["rawPath"])
    area = next((area for verb, area in _routes_to(path) if verb == method), None)
    with _resolving:
        app = resolver(area) if area else resolver()
        return app.resolve(_as_json(event) | {"rawPath": path}, None)  # type: ignore[arg-type]


@cache
def resolver(*areas: Area) -> APIGatewayHttpResolver:
    app = APIGatewayHttpResolver(
        enable_validation=True,
        response_validation_error_http_code=HTTPStatus.INTERNAL_SERVER_ERROR,
        json_body_deserializer=_read_json,
    )
    for area in areas:
        app.include_router(area)
    app.use([_viewers_only, _after_upgrade_only, _known_filters_only, _large_by_link])
    app.not_found(lambda _: _no_route(app.current_event.path))
    app.exception_handler(RequestValidationError)(invalid)
    app.exception_handler(Exception)(failure)
    return app


def _routable(method: str, decoded: str) -> str:
    """The path encoded again, as Powertools needs it. A reference that held slashes becomes one segment."""
    path = "/".join(quote(from_segment(part), safe="", errors="replace") for part in decoded.split("/"))
    if any(_routes_to(path)):
        return path
    routes = (route for area in areas_near(path) for route in area.answers)
    rules = [rule for verb, rule in routes if verb == method and rule.startswith(_CUSTOMERS + "{id}")]
    for rule in sorted(rules, key=len, reverse=True):
        if found := re.fullmatch(_pattern(rule.replace("{id}", "(.+)")), path):
            return _CUSTOMERS + found[1].replace("/", "%2F") + path[found.end(1) :]
    return path


def _routes_to(path: str) -> Iterator[tuple[str, Area]]:
    """The method and the area of each."""
    for area in areas_near(path):
        yield from ((method, area) for method, rule in area.answers if re.fullmatch(_pattern(rule), path))


def _pattern(rule: str) -> str:
    return re.sub(r"{\w+}", "[^/]+", rule)


def _as_json(event: Event) -> Event:
    """Every body is JSON, whatever its label: `curl -d` calls it a form. It reaches `_read_json` as bytes."""
    sent = event.get("body") or "{}"
    body = base64.b64decode(sent) if event.get("isBase64Encoded") else sent.encode(errors="surrogatepass")
    headers = {**event.get("headers", {}), "content-type": "application/json"}
    return event | {"body": body, "isBase64Encoded": False, "headers": headers}


def _read_json(sent: Any) -> Any:
    body = sent.removeprefix(codecs.BOM_UTF8)
    if len(body) > MAX_REQUEST_BYTES:
        raise TooLarge(f"The request is larger than {MAX_REQUEST_BYTES} bytes.")
    try:
        return Root[dict[str, JsonValue]].model_validate_json(body).root
    except ValidationError as error:
        raise BadInput(describe(error)) from None


def _viewers_only(app: APIGatewayHttpResolver, next_middleware: NextMiddleware) -> Response[Any]:
    """Reading needs this much. A use case that changes something asks for more itself."""
    if not app.request.route.startswith("/v1/link/"):
        caller(app.request).require("viewer")
    return next_middleware(app)


def _after_upgrade_only(app: APIGatewayHttpResolver, next_middleware: NextMiddleware) -> Response[Any]:
    """Runs can be started and read meanwhile. A half-filled queue must not pass for the whole."""
    route = app.request.route
    reads_runs = app.request.method == "GET" and route.startswith("/v1/runs")
    if not (reads_runs or route in ("/v1/runs", "/v1/screenings") or route.startswith("/v1/sources")):
        upgrade.require_done()
    return next_middleware(app)


def _known_filters_only(app: APIGatewayHttpResolver, next_middleware: NextMiddleware) -> Response[Any]:
    """Powertools drops what a query's model lacks, and a misspelt filter must not pass for no filter."""
    if query := app.request.path_parameters.get("query"):
        known = {field.alias or name for name, field in type(query).model_fields.items()}
        for name in app.current_event.query_string_parameters.keys() - known:
            raise BadInput(f"{name[:60]}: unknown field")
    return next_middleware(app)


def _large_by_link(app: APIGatewayHttpResolver, next_middleware: NextMiddleware) -> Response[Any]:
    response = next_middleware(app)
    body = response.body.encode() if isinstance(response.body, str) else to_json(response.body)
    if len(body) > MAX_REPLY_BYTES and app.request.route.startswith("/v1/runs/{id}"):
        location = blobs.link(blobs.store(app.request.path_parameters["id"], body, "json"))
        return Response(HTTPStatus.SEE_OTHER.value, body="", headers={"Location": location})
    response.body = body.decode()
    return response


def _no_route(path: str) -> Response[str]:
    methods = [method for method, _ in _routes_to(path)]
    if not methods:
        return problem(HTTPStatus.NOT_FOUND, "There is no such route.")
    return problem(HTTPStatus.METHOD_NOT_ALLOWED, f"Use {' or '.join(methods)}.", Allow=", ".join(methods))
