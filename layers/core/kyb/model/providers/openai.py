"""OpenAI, Azure, and any server that imitates them."""

from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from kyb.model.endpoint import CONNECT_TIMEOUT_S, Endpoint, Json, NoReply, TooSlow, http_error, retries
from kyb.model.formats import chat, responses
from kyb.settings import Settings

OPENAI_URL = "https://api.openai.com/v1"


class _ReplyTimedOut(openai.OpenAIError):
    """The SDK tries again after any error but one of its own."""


class _HttpClient(openai.DefaultHttpxClient):
    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        try:
            return super().send(request, **options)
        except httpx2.ReadTimeout:
            raise _ReplyTimedOut from None


def connect(settings: Settings, key: str | None) -> Endpoint:
    url = settings.model_url or OPENAI_URL
    is_openai = (urlsplit(url).hostname or "").endswith((".openai.com", ".azure.com"))
    api = settings.model_api or ("responses" if is_openai else "chat")
    wire = responses if api == "responses" else chat

    def send(request: Json) -> bytes:
        client = keyed_client(url, key, settings.model_timeout_s)
        return post(client, wire.PATH, {"model": settings.model, **request})

    return Endpoint(wire.write, send, wire.read)


@cache
def keyed_client(url: str, key: str | None, timeout_s: int) -> openai.OpenAI:
    # The SDK insists on a key, which a self-hosted server may not have.
    return with_limits(openai.OpenAI(base_url=url, api_key=key or "none"), timeout_s)


def with_limits(client: openai.OpenAI, timeout_s: int) -> openai.OpenAI:
    timeout = openai.Timeout(timeout_s, connect=CONNECT_TIMEOUT_S)
    return client.with_options(timeout=timeout, max_retries=retries(timeout_s), http_client=_HttpClient())


def post(client: openai.OpenAI, path: str, body: Json, options: openai.RequestOptions | None = None) -> bytes:
    """Any JSON, with the SDK's retries."""
    try:
        return client.post(path, body=body, cast_to=bytes, options=options or {})
    except _ReplyTimedOut:
        raise TooSlow from None
    except openai.APIStatusError as error:
        raise http_error(error.status_code, error.code or error.type, error.param) from None
    except openai.APIError:
        raise NoReply("The model's server did not answer.") from None
    except UnicodeEncodeError:
        raise NoReply("The model's key holds a character that cannot be sent. Copy it again.") from None
