"""The commands' own client, on the stack in memory. Whatever a call starts has ended when it returns."""

import json

import httpx

from kyb.api.client import Client


def client_of(office):
    def answer(request):
        path = request.url.raw_path.decode().partition("?")[0].removeprefix("/v1/")
        body = json.loads(request.read() or "{}")
        reply = office.call(request.method, path, query=dict(request.url.params), body=body)
        if request.method == "POST":
            office.drain()
        kind = "application/problem+json" if reply.is_refused else "application/json"
        return httpx.Response(reply.status, content=json.dumps(reply.body), headers={"Content-Type": kind})

    return Client(httpx.Client(base_url="http://127.0.0.1", transport=httpx.MockTransport(answer)))
