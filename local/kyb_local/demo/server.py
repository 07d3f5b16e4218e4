"""Serves a world on loopback."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from kyb.domain.sources import SOURCES
from kyb.settings import key_variable, url_variable
from kyb_local.demo.providers import companies_house, ofac_sdn, opencorporates, tavily
from kyb_local.demo.wire import Received, Response
from kyb_local.demo.world import World

_PROVIDERS: dict[str, Callable[[World, Received], Response]] = {
    "companies_house": companies_house.answer,
    "opencorporates": opencorporates.answer,
    "tavily": tavily.answer,
    "ofac_sdn": ofac_sdn.answer,
}


@dataclass
class _Override:
    source: str
    path: str
    response: Response
    times: float


class Providers(ThreadingHTTPServer):
    # Runs side by side all connect at once.
    request_queue_size = 256

    def __init__(self, world: World, delay_s: float) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.world = world
        self.delay_s = delay_s
        self.requests: list[Received] = []
        self._overrides: list[_Override] = []
        self._lock = threading.Lock()

    @property
    def environment(self) -> dict[str, str]:
        """The settings that enable these providers and no others."""
        urls = {url_variable(name): f"http://127.0.0.1:{self.server_port}/{name}" for name in _PROVIDERS}
        keys = {key_variable(name): f"demo-key-{name}" for name in _PROVIDERS if name in SOURCES}
        return {"KYB_SOURCES": ",".join(_PROVIDERS), **urls, **keys}

    def override(
        self,
        source: str,
        status: int | None = 200,
        body: object = "",
        *,
        path: str = "",
        headers: Mapping[str, str] | None = None,
        times: int | None = None,
    ) -> None:
        """Answers in the world's place wherever the pattern `path` is found. No status hangs up."""
        response = Response(body, status, headers or {})
        self._overrides.insert(0, _Override(source, path, response, times or float("inf")))

    def answer(self, request: Received) -> Response:
        time.sleep(self.delay_s)
        with self._lock:
            self.requests.append(request)
            for override in self._overrides:
                if (
                    override.times
                    and override.source == request.source
                    and re.search(override.path, request.path)
                ):
                    override.times -= 1
                    return override.response
        provider = _PROVIDERS.get(request.source)
        return provider(self.world, request) if provider else Response(status=404)


class QuietHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # A client that stops waiting is no fault of the server's.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not printed."""


class _Handler(QuietHandler):
    server: Providers

    def do_GET(self) -> None:
        target = urlsplit(self.path)
        source, _, path = target.path.removeprefix("/").partition("/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.answer(
            Received(source, f"/{path}", dict(parse_qsl(target.query)), headers, json.loads(body or "null"))
        )
        if response.status is None:
            self.close_connection = True
            return
        content = response.content
        self.send_response(response.status)
        kind = "text/plain" if isinstance(response.body, str) else "application/json"
        for name, value in {"Content-Type": kind, "Content-Length": len(content), **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self) -> None:
        self.do_GET()


@contextmanager
def serve(world: World, delay_s: float = 0) -> Iterator[Providers]:
    """`delay_s` holds back every reply, as a network would."""
    with Providers(world, delay_s) as providers:
        threading.Thread(target=providers.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield providers
        finally:
            providers.shutdown()
