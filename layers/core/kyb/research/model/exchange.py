"""One request to a model, and its reply as a turn."""

import json

from pydantic_core import from_json

from kyb.research.model.conversation import Conversation
from kyb.research.model.endpoint import Endpoint, NoReply
from kyb.research.transcript import Turn, no_answer
from kyb.settings import Settings
from kyb.storage.keys import read_key

MAX_REPLY_BYTES = 200_000
"""For servers that ignore the token limit."""
BYTES_PER_TOKEN = 4


def ask(model: str, conversation: Conversation, settings: Settings) -> Turn:
    """Whatever goes wrong at the model's end is the turn's failure."""
    # The SDK takes most of a second to import, which a run with no model need not wait for.
    from kyb.research.model.providers.openai import connect

    endpoint = connect(model, settings, read_key("model"))
    request = endpoint.write(conversation)
    try:
        body = endpoint.send(request)
    except NoReply as why:
        return Turn(failure=no_answer(str(why)))
    turn = _read(endpoint, body)
    if turn.input_tokens > 0 and turn.output_tokens >= 0:
        return turn
    # A server that reports no usage must not escape the token limits.
    sent, received = len(json.dumps(request)) // BYTES_PER_TOKEN, len(body) // BYTES_PER_TOKEN
    return turn.model_copy(update={"input_tokens": sent, "output_tokens": received})


def _read(endpoint: Endpoint, body: bytes) -> Turn:
    if len(body) > MAX_REPLY_BYTES:
        return Turn(failure=no_answer(f"The model's reply was larger than {MAX_REPLY_BYTES:,} bytes."))
    try:
        return endpoint.read(from_json(body))
    except (ValueError, LookupError, TypeError, AttributeError):
        return Turn(failure=no_answer("The model's server sent a reply that could not be read."))
