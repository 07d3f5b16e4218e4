"""`--stack`, against a loopback server that stands in for CloudFormation, SSM and API Gateway."""

import hashlib
import hmac
import io
import json
import re
import threading
from functools import reduce
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, quote, urlsplit

import pytest

from kyb_cli import deployed

SECRET = "test"
FINISHED = {
    "run_id": "r-1",
    "created_at": "2026-01-01T00:00:00Z",
    "finished_at": "2026-01-01T00:00:09Z",
    "request": {"name": "Acme", "country": "GB"},
    "status": "completed",
}


def expected_signature(method, target, headers, body):
    """SigV4 as AWS describes it, worked out from what arrived."""
    scope, signed = re.search(
        r"Credential=\w+/(\S+), SignedHeaders=(\S+),", headers["Authorization"]
    ).groups()
    url = urlsplit(target)
    query = sorted(f"{quote(name, safe='')}={quote(value, safe='')}" for name, value in parse_qsl(url.query))
    header_lines = "".join(f"{name}:{headers[name]}\n" for name in signed.split(";"))
    parts = (method, quote(url.path), "&".join(query), header_lines, signed, hashlib.sha256(body).hexdigest())
    request_hash = hashlib.sha256("\n".join(parts).encode()).hexdigest()
    text = "\n".join(("AWS4-HMAC-SHA256", headers["X-Amz-Date"], scope, request_hash))
    return reduce(
        lambda key, part: hmac.digest(key, part.encode(), "sha256"),
        (*scope.split("/"), text),
        f"AWS4{SECRET}".encode(),
    ).hex()


class Aws(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.headers["Authorization"].endswith(
            expected_signature(self.command, self.path, self.headers, body)
        ):
            return self.reply(403, '{"message": "Forbidden"}')
        self.server.received.append((self.path, self.headers["Authorization"], body))
        if b"DescribeStacks" in body:
            return self.describe(dict(parse_qsl(body.decode()))["StackName"])
        self.server.keys.append(self.headers["Idempotency-Key"])
        if self.server.busy:
            return self.reply(self.server.busy.pop(0), '{"message": "Busy"}')
        if self.command == "POST" and self.path == "/v1/runs":
            return self.reply(202, '{"run_id": "r-1"}')
        if self.path == "/v1/runs/r-1":
            return self.reply(200, json.dumps(FINISHED))
        if self.path.endswith("/decisions"):
            signed = {"run_id": "r-1", "by": "arn", "at": "2026-01-01T00:00:00Z", "result_hash": "0"}
            return self.reply(201, json.dumps(json.loads(body) | signed))
        return self.reply(200, '{"runs": [], "next_cursor": null}')

    do_POST = do_GET  # noqa: N815

    def describe(self, name):
        if name != "kyb":
            error = f"<Code>ValidationError</Code><Message>Stack with id {name} does not exist</Message>"
            return self.reply(400, f"<ErrorResponse><Error>{error}</Error></ErrorResponse>")
        outputs = {"ApiUrl": f"http://127.0.0.1:{self.server.server_port}", "KeysPath": "/kyb/kyb/keys"}
        members = "".join(
            f"<member><OutputKey>{key}</OutputKey><OutputValue>{value}</OutputValue></member>"
            for key, value in outputs.items()
        )
        stacks = f"<Stacks><member><Outputs>{members}</Outputs></member></Stacks>"
        return self.reply(200, f"<Response><DescribeStacksResult>{stacks}</DescribeStacksResult></Response>")

    def reply(self, status, text):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(deployed, "RETRY_WAITS_S", (0,) * 4)
    with HTTPServer(("127.0.0.1", 0), Aws) as server:
        server.received, server.keys, server.busy = [], [], []
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def received(server):
    return server.received


def test_queries_and_bodies_are_signed_for_the_api(kyb, received):
    assert kyb("runs", "--reference", "a b+c/é&d", "--stack", "kyb", "--json").json == []
    assert received[-1][0] == "/v1/runs?reference=a%20b%2Bc%2F%C3%A9%26d"
    made = kyb("decide", "r-1", "reject", "--reason", "Société fictive", "--stack", "kyb", "--json").json
    assert made["reason"] == "Société fictive"
    assert "/us-east-1/execute-api/" in received[-1][1]


def test_a_key_is_stored_as_a_secure_string_and_never_shown(kyb, received, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(" not-a-real-key\n"))
    finished = kyb("keys", "set", "tavily", "--stack", "kyb")
    stored = {
        "Name": "/kyb/kyb/keys/tavily",
        "Value": "not-a-real-key",
        "Type": "SecureString",
        "Overwrite": True,
    }
    assert (finished.code, json.loads(received[-1][2])) == (0, stored)
    assert "not-a-real-key" not in finished.out + finished.err


def test_an_unknown_stack_is_bad_input(kyb, received):
    finished = kyb("runs", "--stack", "other")
    assert finished.code == 2
    assert "other does not exist" in finished.err


def test_a_check_outlasts_a_busy_stack_and_starts_one_run(kyb, server):
    server.busy = [429, 503, 500]
    assert kyb("check", "Acme", "--country", "GB", "--stack", "kyb", "--json").json["run_id"] == "r-1"
    posted_keys = server.keys[:4]
    assert all(posted_keys)
    assert len(set(posted_keys)) == 1


def test_a_stack_that_stays_busy_is_reported(kyb, server):
    server.busy = [503] * 5
    finished = kyb("runs", "--stack", "kyb")
    assert (finished.code, server.busy) == (1, [])
    assert "503" in finished.err


@pytest.mark.parametrize(("status", "code"), [(429, 0), (503, 1)])
def test_an_act_is_repeated_only_if_it_never_arrived(kyb, server, status, code):
    server.busy = [status]
    assert kyb("decide", "r-1", "reject", "--reason", "No", "--stack", "kyb", "--json").code == code
