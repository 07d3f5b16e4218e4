"""Claude on Anthropic's own API. OpenAI's client carries it, which spares the layer a second SDK."""

from functools import partial

import openai

from kyb.model.endpoint import Endpoint, Json
from kyb.model.formats import messages
from kyb.model.providers.openai import keyed_client, post
from kyb.settings import Settings

ANTHROPIC_URL = "https://api.anthropic.com"
_OPENAI_HEADERS = ("Authorization", "OpenAI-Organization", "OpenAI-Project")


def connect(settings: Settings, key: str | None) -> Endpoint:
    headers: dict[str, str | openai.Omit] = dict.fromkeys(_OPENAI_HEADERS, openai.omit)
    headers |= {"x-api-key": key or openai.omit, "anthropic-version": messages.VERSION}
    # A redirect would carry the key's header to another host.
    options: openai.RequestOptions = {"headers": headers, "follow_redirects": False}

    def send(request: Json) -> bytes:
        client = keyed_client(settings.anthropic_url or ANTHROPIC_URL, None, settings.model_timeout_s)
        return post(client, "/v1/messages", {"model": settings.model, **request}, options)

    return Endpoint(partial(messages.write, strict=True), send, messages.read)
