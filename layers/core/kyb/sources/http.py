"""One HTTP exchange with a provider, bounded in time and size."""

import ssl
import threading
import time
from concurrent.futures import Future
from contextlib import closing
from functools import cache

import httpx

from kyb import __version__
from kyb.domain.run.logs import CallOutcome, ProviderCall
from kyb.domain.value import now
from kyb.sources.source import Question, Source

MAX_REPLY_BYTES = 8_000_000
MAX_REDIRECTS = 3
PAST_ANY_PROXY = {"all://127.0.0.1": None}
"""The demo serves its world there, where a company's proxy could not reach it."""


class _ReplyTooLarge(Exception):
    pass


@cache
def tls_context() -> ssl.SSLContext:
    """Shared, since reading the certificates is slow."""
    return httpx.create_ssl_context()


@cache
def shared_client() -> httpx.Client:
    return httpx.Client(mounts=PAST_ANY_PROXY, verify=tls_context())


def exchange(
    client: httpx.Client,
    source: Source,
    question: Question,
    *,
    base_url: str,
    key: str | None,
    timeout_s: float,
    contact: str | None = None,
) -> ProviderCall:
    """Never raises: a failure is a call with an outcome."""
    called_at, started = now(), time.monotonic()
    status, text, error, retry_after_s = None, "", None, None
    operator = f" ({contact})" if source.needs_contact else ""
    headers = {
        "User-Agent": f"kyb-research/{__version__}{operator}",
        "Accept": "application/json",
        **source.headers,
    }
    secret_headers = source.authorize(key) if source.authorize and key else {}
    outcome: CallOutcome
    try:
        request = client.build_request(
            "GET" if question.body is None else "POST",
            base_url + question.path,
            params=question.params or None,
            json=question.body,
            headers=headers | secret_headers,
            timeout=timeout_s,
        )
        response, body = _receive_within(client, request, timeout_s)
        status, retry_after_s = response.status_code, _retry_after_s(response.headers)
        text = body.decode("utf-8", errors="backslashreplace")
        outcome = source.classify(status, text)
        if outcome == "not_found" and not question.may_be_absent:
            outcome = "refused"
    except _ReplyTooLarge:
        outcome, error = "unreadable", f"larger than {MAX_REPLY_BYTES} bytes"
    except (httpx.LocalProtocolError, httpx.InvalidURL, UnicodeError):
        outcome, error = "refused", "the key or the address holds a character that HTTP cannot carry"
    except (httpx.HTTPError, TimeoutError) as failure:
        # Only the class: the message can quote a header.
        outcome, error = "outage", type(failure).__name__
    return ProviderCall(
        source=source.name,
        operation=question.operation,
        query=str(question),
        status=status,
        duration_ms=round((time.monotonic() - started) * 1000),
        response=_masked(text, [*(value.split()[-1] for value in secret_headers.values()), key or ""]),
        outcome=outcome,
        error=error,
        fingerprint=source.fingerprint(question),
        called_at=called_at,
        retrieved_at=now(),
        retry_after_s=retry_after_s if outcome == "throttled" else None,
    )


def _receive_within(
    client: httpx.Client, request: httpx.Request, timeout_s: float
) -> tuple[httpx.Response, bytes]:
    """httpx times each phase and each read apart, and the name lookup not at all."""
    deadline = time.monotonic() + timeout_s
    received: Future[tuple[httpx.Response, bytes]] = Future()

    def receive() -> None:
        try:
            received.set_result(_receive(client, request, deadline))
        except BaseException as failure:
            received.set_exception(failure)

    threading.Thread(target=receive, daemon=True).start()
    return received.result(timeout_s)


def _receive(client: httpx.Client, request: httpx.Request, deadline: float) -> tuple[httpx.Response, bytes]:
    origin = request.url.scheme, request.url.netloc
    for _ in range(MAX_REDIRECTS + 1):
        with closing(client.send(request, stream=True)) as response:
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise _ReplyTooLarge
                if time.monotonic() > deadline:
                    raise TimeoutError
        onward = response.next_request
        # A redirect to another origin would take the key with it.
        if onward is None or (onward.url.scheme, onward.url.netloc) != origin:
            break
        request = onward
    return response, bytes(body)


def _retry_after_s(headers: httpx.Headers) -> float | None:
    if (seconds := headers.get("Retry-After", "")).isdecimal():
        return float(seconds[:9])
    if (reset := headers.get("X-Ratelimit-Reset", "")).isdecimal():
        return max(0.0, float(reset[:12]) - time.time())
    return None


def _masked(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        # Masking a very short string would corrupt ordinary words, and no real key is one.
        if len(secret) >= 8:
            text = text.replace(secret, "[key]")
    return text
