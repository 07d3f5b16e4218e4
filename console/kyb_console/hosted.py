"""The console as a Lambda function, behind an HTTP API of its own."""

import json
import os
from collections.abc import Callable
from functools import cache
from http import HTTPStatus
from urllib.parse import quote

import httpx
from apig_wsgi import make_lambda_handler
from httpx import HTTPTransport

from kyb.api.client import Client
from kyb.api.proxy import AUTHORIZER, to_event, to_response
from kyb.domain.errors import BadSetting, KybError
from kyb.steps.telemetry import Event, report_failure
from kyb.storage import aws, sessions
from kyb.storage.keys import read_key
from kyb_console.application import make_application
from kyb_console.desk import Desk
from kyb_console.signin.settings import load_sign_in

API_ADDRESS = "http://api.internal"


def respond(event: Event) -> object:
    try:
        handle = _handler()
    except BadSetting as error:
        # Not remembered, so the next request after the setting is mended succeeds.
        report_failure(error)
        headers = {"Content-Type": "text/plain; charset=utf-8"}
        return {"statusCode": HTTPStatus.SERVICE_UNAVAILABLE.value, "headers": headers, "body": str(error)}
    # The gateway has decoded the path, and the adapter would decode it a second time.
    return handle(event | {"rawPath": quote(event["rawPath"])}, None)


@cache
def _handler() -> Callable[[Event, object], object]:
    settings = load_sign_in({**os.environ, "KYB_OIDC_CLIENT_SECRET": _client_secret()})
    # Other addresses are presigned ones, of replies too large for Lambda.
    api = httpx.Client(base_url=API_ADDRESS, mounts={API_ADDRESS: _ApiFunction()}, transport=HTTPTransport())
    desk = Desk(Client(api), sign_in=settings, is_hosted=True)
    return make_lambda_handler(make_application(desk, sessions.signing_key()))


def _client_secret() -> str:
    if pool := os.environ["KYB_USER_POOL"]:
        client_id = os.environ["KYB_OIDC_CLIENT_ID"]
        described = aws.cognito().describe_user_pool_client(UserPoolId=pool, ClientId=client_id)
        return described["UserPoolClient"]["ClientSecret"]
    if secret := read_key("oidc"):
        return secret
    raise BadSetting("The console has no client secret yet. Store it with: kyb keys set oidc --stack NAME")


class _ApiFunction(httpx.BaseTransport):
    """Through the IAM API, every act would be recorded under this function's role, not the person."""

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        event = json.dumps(to_event(request, request.extensions[AUTHORIZER]))
        try:
            reply = aws.functions().invoke(FunctionName=aws.resource("KYB_API_FUNCTION"), Payload=event)
        except aws.ERRORS as error:
            raise KybError(f"The API did not answer ({report_failure(error)}); try it again.") from None
        if "FunctionError" in reply:
            raise KybError("The API failed; try it again.")
        return to_response(json.load(reply["Payload"]))
