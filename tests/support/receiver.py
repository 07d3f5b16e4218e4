"""A webhook's receiver on loopback."""

import base64
import threading
from http.server import ThreadingHTTPServer

import pytest
from standardwebhooks import Webhook

from kyb_local.demo.server import QuietHandler

SECRET, NEXT_SECRET = (f"whsec_{base64.b64encode(bytes([n]) * 32).decode()}" for n in (7, 8))


class _Handler(QuietHandler):
    def do_POST(self):  # noqa: N802
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts.append((self.path, dict(self.headers), body))
        if self.server.status:
            self.send_response(self.server.status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", "0")
            self.end_headers()
        self.close_connection = True


@pytest.fixture
def receiver(monkeypatch):
    """With a status of None, it drops the connection."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.posts, server.status = [], 204
        url = f"http://127.0.0.1:{server.server_port}/hooks/"
        server.environment = {"KYB_WEBHOOK_URL": url, "KYB_WEBHOOK_SECRET": SECRET}
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def verified(receiver):
    return [Webhook(SECRET).verify(body, headers) for _, headers, body in receiver.posts]
