"""API Gateway: an httpx transport that hands each request to a function as a proxy event."""

import getpass
from collections.abc import Callable
from typing import Any

import httpx
from botocore.exceptions import ClientError

from kyb.api.proxy import AUTHORIZER, to_event, to_response
from kyb_local.database import DiskFailure

HOST = "kyb.local"


class ApiGateway(httpx.BaseTransport):
    """It also answers the presigned S3 addresses that the API gives out."""

    def __init__(
        self,
        invoke: Callable[[dict[str, Any]], Any],
        download: Callable[[str, str], bytes],
        put_object: Callable[[dict[str, Any]], object],
    ) -> None:
        self._invoke = invoke
        self._download = download
        self._put_object = put_object

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if request.url.host != HOST and request.method == "POST":
            # Imported here, so that a command which uploads nothing starts without Werkzeug.
            from kyb_local.uploads import receive

            return receive(request, self._put_object)
        if request.url.host != HOST:
            return self._presigned(request.url)
        if not request.url.path.startswith("/v1/"):
            return httpx.Response(404, json={"message": "Not Found"})
        authorizer = request.extensions.get(AUTHORIZER) or {"iam": {"userArn": f"local:{_user()}"}}
        try:
            reply = self._invoke(to_event(request, authorizer))
        except DiskFailure:
            raise
        except Exception:
            return httpx.Response(500, json={"message": "Internal Server Error"})
        return to_response(reply)

    def _presigned(self, url: httpx.URL) -> httpx.Response:
        # A bucket whose name has capitals, as it does here, is named in the path.
        bucket, _, key = url.path.removeprefix("/").partition("/")
        try:
            body = self._download(bucket, key)
        except ClientError:
            return httpx.Response(404)
        overrides = ((name.partition("response-")[2], value) for name, value in url.params.items())
        return httpx.Response(200, headers={name: value for name, value in overrides if name}, content=body)


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"
