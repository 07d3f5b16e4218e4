"""HTTP as API Gateway hands it to a function, in version 2.0 of its payload."""

import base64
from typing import Any

import httpx

from kyb.domain.actor import Actor

AUTHORIZER = "authorizer"
"""The extension of an httpx request that says who makes it. Unlike a header, no caller can send it."""


def authorizer_of(actor: Actor) -> dict[str, Any]:
    return {"lambda": actor.model_dump(mode="json", include={"id", "name", "roles"})}


def to_event(request: httpx.Request, authorizer: dict[str, Any]) -> dict[str, Any]:
    url = request.url
    # An HTTP API decodes even `rawPath`, and drops whatever follows a `?` that was encoded.
    path = url.path.partition("?")[0]
    http = {"method": request.method, "path": path, "protocol": "HTTP/1.1", "sourceIp": "127.0.0.1"}
    event = {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": path,
        "rawQueryString": url.query.decode(),
        "headers": dict(request.headers),
        "requestContext": {
            "domainName": url.host,
            "stage": "$default",
            "http": http,
            "authorizer": authorizer,
        },
        "isBase64Encoded": False,
    }
    if url.params:
        event["queryStringParameters"] = {name: ",".join(url.params.get_list(name)) for name in url.params}
    if body := request.read():
        try:
            event["body"] = body.decode()
        except UnicodeDecodeError:
            event |= {"body": base64.b64encode(body).decode(), "isBase64Encoded": True}
    return event


def to_response(reply: dict[str, Any]) -> httpx.Response:
    body = reply.get("body") or ""
    content = base64.b64decode(body) if reply.get("isBase64Encoded") else body.encode()
    headers = [
        *reply.get("headers", {}).items(),
        *(("Set-Cookie", each) for each in reply.get("cookies", ())),
    ]
    return httpx.Response(reply["statusCode"], headers=headers, content=content)
