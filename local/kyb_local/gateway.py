"""API Gateway: an httpx transport that hands each request to a function as a proxy event."""

import base64
import getpass
import time
import uuid
from collections.abc import Callable
from typing import Any

import httpx
from botocore.exceptions import ClientError

from kyb_local.database import DiskFailure
from kyb_local.intrinsics import ACCOUNT

HOST = "kyb.local"


class Gateway(httpx.BaseTransport):
    """It also answers the presigned S3 addresses that the API gives out."""

    def __init__(
        self, invoke: Callable[[dict[str, Any]], Any], download: Callable[[str, str], bytes]
    ) -> None:
        self._invoke = invoke
        self._download = download

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if request.url.host != HOST:
            return self._presigned(request.url)
        if not request.url.path.startswith("/v1/"):
            return httpx.Response(404, json={"message": "Not Found"})
        try:
            reply = self._invoke(_proxy_event(request))
        except DiskFailure:
            raise
        except Exception:
            return httpx.Response(500, json={"message": "Internal Server Error"})
        body = reply.get("body") or ""
        content = base64.b64decode(body) if reply.get("isBase64Encoded") else body.encode()
        return httpx.Response(reply["statusCode"], headers=reply.get("headers"), content=content)

    def _presigned(self, url: httpx.URL) -> httpx.Response:
        # A bucket whose name has capitals, as it does here, is named in the path.
        bucket, _, key = url.path.removeprefix("/").partition("/")
        try:
            body = self._download(bucket, key)
        except ClientError:
            return httpx.Response(404)
        overrides = ((name.partition("response-")[2], value) for name, value in url.params.items())
        return httpx.Response(200, headers={name: value for name, value in overrides if name}, content=body)


def _proxy_event(request: httpx.Request) -> dict[str, Any]:
    url = request.url
    event = {
        "version": "2.0",
        "routeKey": "ANY /v1/{proxy+}",
        "rawPath": url.raw_path.partition(b"?")[0].decode(),
        "rawQueryString": url.query.decode(),
        "headers": dict(request.headers),
        "pathParameters": {"proxy": url.path.removeprefix("/v1/")},
        "requestContext": {
            "accountId": ACCOUNT,
            "domainName": HOST,
            "stage": "$default",
            "requestId": str(uuid.uuid4()),
            "timeEpoch": int(time.time() * 1000),
            "http": {"method": request.method, "path": url.path, "sourceIp": "127.0.0.1"},
            "authorizer": request.extensions.get("authorizer") or {"iam": {"userArn": f"local:{_user()}"}},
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


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"
