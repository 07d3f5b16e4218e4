"""`/v1`, passed on to the stack."""

import json
from http import HTTPStatus

import httpx
from flask import Blueprint, Response, abort, current_app, request, url_for
from itsdangerous import BadData, URLSafeTimedSerializer

from kyb.api.segments import from_segment, to_segment
from kyb.api.statuses import Problem
from kyb.storage.blobs import LINK_LIFE_S
from kyb_console.desk import current_desk, own_address

routes = Blueprint("api", __name__)

_HEADERS_IN = ("Content-Type", "Idempotency-Key")
_HEADERS_OUT = ("Content-Type", "Location", "Retry-After")


@routes.route("/v1/<path:_>", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
def any_route(_: str) -> Response:
    return _relay(_ask(request.get_data()))


@routes.post("/v1/runs/<_>/exports")
@routes.post("/v1/customers/<reference:_>/exports")
def add_export(_: str) -> Response:
    """The local stack's buckets have no address outside this process, so the file is served from here."""
    reply = _ask(request.get_data())
    response = _relay(reply)
    if reply.is_success and not current_desk().is_hosted:
        made = reply.json()
        url = own_address() + url_for(".download", token=_signer().dumps(made["url"]))
        response.set_data(json.dumps(made | {"url": url}))
    return response


@routes.get("/downloads/<token>")
def download(token: str) -> Response:
    try:
        url = _signer().loads(token, max_age=LINK_LIFE_S)
    except BadData:
        abort(404, "This address has expired. Export the run again.")
    content = current_desk().client.download(url).content
    return Response(content, mimetype="application/octet-stream")


def problem(status: HTTPStatus, detail: str) -> Response:
    body = Problem(title=status.phrase, status=status.value, detail=detail).model_dump_json()
    return Response(body, status, mimetype="application/problem+json")


def _ask(body: bytes) -> httpx.Response:
    return current_desk().client.exchange(
        "GET" if request.method == "HEAD" else request.method,
        "/".join(to_segment(from_segment(part)) for part in request.path.split("/")),
        params=list(request.args.items(multi=True)),
        headers={
            name: request.headers[name].encode("latin-1") for name in _HEADERS_IN if name in request.headers
        },
        content=body,
    )


def _relay(reply: httpx.Response) -> Response:
    headers = {name: reply.headers[name] for name in _HEADERS_OUT if name in reply.headers}
    return Response(reply.content, reply.status_code, headers)


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"])
