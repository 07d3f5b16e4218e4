"""OpenAI, Azure, and any server that imitates them."""

from functools import cache
from urllib.parse import urlsplit

import openai

from kyb.research.model.endpoint import CONNECT_TIMEOUT_S, Endpoint, Json, NoReply, retries
from kyb.research.model.formats import chat, responses
from kyb.settings import Settings

OPENAI_URL = "https://api.openai.com/v1"


def connect(model: str, settings: Settings, key: str | None) -> Endpoint:
    url = settings.model_url or OPENAI_URL
    is_openai = (urlsplit(url).hostname or "").endswith((".openai.com", ".azure.com"))
    api = settings.model_api or ("responses" if is_openai else "chat")
    wire = responses if api == "responses" else chat

    def send(request: Json) -> bytes:
        client = _client(url, key, settings.model_timeout_s)
        try:
            return client.post(wire.PATH, body={"model": model, **request}, cast_to=bytes)
        except openai.APIStatusError as error:
            raise NoReply(f"The model's server answered HTTP {error.status_code}.") from None
        except openai.APIError:
            raise NoReply("The model's server did not answer.") from None

    return Endpoint(wire.write, send, wire.read)


@cache
def _client(url: str, key: str | None, timeout_s: int) -> openai.OpenAI:
    timeout = openai.Timeout(timeout_s, connect=CONNECT_TIMEOUT_S)
    # The SDK insists on a key, which a self-hosted server may not have.
    return openai.OpenAI(base_url=url, api_key=key or "none", timeout=timeout, max_retries=retries(timeout_s))
