"""The hosted console: the template's function under its own role, reached by Lambda events."""

from contextlib import contextmanager
from functools import cache
from itertools import cycle
from unittest.mock import patch

import httpx
from werkzeug import Request, Response
from werkzeug.serving import make_server

from kyb.api.proxy import to_event, to_response
from kyb_console import hosted
from tests.console.providers import serving
from tests.support.stack import Stack


class Hosted(Stack):
    """Two instances of the function answer in turn, and share only what AWS would let them."""

    own_address = None

    def __init__(self, home, issuer):
        self.gateway = make_server("127.0.0.1", 0, Request.application(self._relay), threaded=True)
        self.address = self.own_address or f"http://127.0.0.1:{self.gateway.port}"
        self.issuer, self.client_secret = issuer, "not-a-real-secret"
        parameters = {
            "Console": "on",
            "ConsoleAddress": self.address,
            "OidcIssuer": issuer,
            "OidcClientId": "kyb",
        }
        super().__init__(home, parameters=parameters)
        self.around = self._with_secrets

    def _with_secrets(self, call, proceed):
        if call.operation == "GetSecretValue":
            return {"SecretString": "the key that the stack generated"}
        if call.operation == "DescribeUserPoolClient":
            return {"UserPoolClient": {"ClientSecret": self.client_secret}}
        if call.operation == "GetParameter" and call.params["Name"].endswith("/oidc"):
            return {"Parameter": {"Value": self.client_secret}}
        return proceed()

    def _relay(self, request):
        headers = {name: value for name, value in request.headers if name != "Cookie"}
        target = self.address + request.environ["RAW_URI"]
        event = to_event(
            httpx.Request(request.method, target, headers=headers, content=request.get_data()), {}
        )
        event["cookies"] = request.headers.get("Cookie", "").split("; ")
        reply = to_response(self.invoke("console", event))
        return Response(reply.content, reply.status_code, reply.headers.multi_items())


@contextmanager
def host(home, issuer):
    instances = cycle([cache(hosted._handler.__wrapped__) for _ in range(2)])
    with (
        patch.object(hosted, "_handler", lambda: next(instances)()),
        Hosted(home, issuer) as stack,
        # The local stack's presigned addresses exist only inside this process.
        patch.object(hosted, "HTTPTransport", lambda: httpx.MockTransport(stack.api.send)),
        serving(stack.gateway),
    ):
        yield stack
    assert not stack.denied


def sign_in(address, name, path="/"):
    """A program with a cookie jar. Returns it, and the last page that it was sent to."""
    client = httpx.Client(base_url=address, follow_redirects=True, timeout=60)
    at_provider = client.get(path)
    client.headers["Origin"] = address
    if str(at_provider.url).startswith(address):
        return client, at_provider
    return client, client.post(at_provider.url, data={"sub": name})
