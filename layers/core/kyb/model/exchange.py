"""One request to a model, and its reply as a turn."""

import json
from importlib import import_module

from pydantic_core import from_json

from kyb.model.conversation import Conversation
from kyb.model.endpoint import MAX_OUTPUT_TOKENS, TIMED_OUT, Endpoint, NoReply, TooSlow
from kyb.model.turn import Turn, model_failure
from kyb.settings import Settings

MAX_REPLY_BYTES = 200_000
"""For servers that ignore the token limit."""
BYTES_PER_TOKEN = 4


def ask(conversation: Conversation, settings: Settings, key: str | None) -> Turn:
    """Whatever goes wrong at the model's end is the turn's failure."""
    try:
        return exchange(conversation, settings, key)
    except NoReply as why:
        return why.as_turn()


def exchange(conversation: Conversation, settings: Settings, key: str | None) -> Turn:
    """Raises `NoReply`, for a caller that can wait and try again."""
    # An SDK takes most of a second to import, which only a run that uses it should wait for.
    provider = import_module(f"kyb.model.providers.{settings.model_provider}")
    endpoint: Endpoint = provider.connect(settings, key)
    request = endpoint.write(conversation)
    # Neither a reply that never came, nor a server that reports no usage, may escape the token limits.
    sent = len(json.dumps(request)) // BYTES_PER_TOKEN
    try:
        body = endpoint.send(request)
    except TooSlow:
        return Turn(failure=TIMED_OUT, input_tokens=sent, output_tokens=MAX_OUTPUT_TOKENS)
    turn = _read(endpoint, body)
    if turn.input_tokens > 0 and turn.output_tokens >= 0:
        return turn
    return turn.model_copy(update={"input_tokens": sent, "output_tokens": len(body) // BYTES_PER_TOKEN})


def _read(endpoint: Endpoint, body: bytes) -> Turn:
    if len(body) > MAX_REPLY_BYTES:
        return Turn(failure=model_failure(f"The model's reply was larger than {MAX_REPLY_BYTES:,} bytes."))
    try:
        return endpoint.read(from_json(body))
    except (ValueError, LookupError, TypeError, AttributeError):
        return Turn(failure=model_failure("The model's server sent a reply that could not be read."))
