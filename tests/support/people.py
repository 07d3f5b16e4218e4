"""Calls the API as someone who has signed in, as the console does."""

import httpx

from kyb.api.client import Client


def signed_in(stack, name, *roles):
    def answer(request):
        event = {
            "version": "2.0",
            "rawPath": request.url.path,
            "queryStringParameters": dict(request.url.params),
            "body": request.read().decode(),
            "requestContext": {
                "stage": "$default",
                "http": {"method": request.method, "path": request.url.path},
                "authorizer": {"lambda": {"id": f"oidc:issuer#{name}", "name": name, "roles": roles}},
            },
        }
        reply = stack.invoke("api", event)
        return httpx.Response(reply["statusCode"], headers=reply["headers"], content=reply["body"])

    return Client(httpx.Client(base_url="http://kyb.local", transport=httpx.MockTransport(answer)))
