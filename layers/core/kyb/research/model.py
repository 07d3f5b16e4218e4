"""One turn of a model, over either of OpenAI's two APIs. The only module that imports the SDK."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel
from pydantic_core import from_json

from kyb.research.dispatch import read_arguments
from kyb.research.prompt import Answer, parse_answer, strict_schema
from kyb.research.second_reading import Verdicts
from kyb.research.tool import Tool
from kyb.research.transcript import MAX_CALLS_PER_TURN, Call, Opening, Transcript, Turn, no_answer
from kyb.settings import Settings
from kyb.storage.keys import read_key

OPENAI_URL = "https://api.openai.com/v1"
MAX_OUTPUT_TOKENS = 8_000
"""Reasoning counts toward it."""
MAX_REPLY_BYTES = 200_000
"""For servers that ignore the token limit."""
LONGEST_TURN_S = 850
BYTES_PER_TOKEN = 4

Json = dict[str, Any]
Message = str | Turn | tuple[Call, str]
"""The user's words, the model's turn, or a call with its result."""

_CUT_OFF = no_answer("The model's reply was cut off.")
_TOO_LONG = no_answer(f"The model's reply was larger than {MAX_REPLY_BYTES:,} bytes.")
_REFUSED = no_answer("The model refused to answer.", retryable=False)


class _Chat(NamedTuple):
    system: str
    messages: list[Message]
    tools: Sequence[Tool[Any]]
    answer: type[BaseModel]


def ask_model(transcript: Transcript, tools: Sequence[Tool[Any]], settings: Settings) -> Turn:
    """With no tools, asks for the answer."""
    opening, messages = transcript.opening, list(_messages(transcript, bool(tools)))
    return _ask(opening.model, _Chat(opening.prompt.system, messages, tools, Answer), settings)


def ask_second_reading(opening: Opening, question: str, settings: Settings) -> Turn:
    return _ask(opening.model, _Chat(opening.prompt.second_reading, [question], (), Verdicts), settings)


def _ask(model: str | None, chat: _Chat, settings: Settings) -> Turn:
    """Whatever goes wrong at the model's end is the turn's failure."""
    url = settings.model_url or OPENAI_URL
    client = _client(url, read_key("model"), settings.model_timeout_s)
    is_openai = (urlsplit(url).hostname or "").endswith((".openai.com", ".azure.com"))
    create: Any
    if (settings.model_api or ("responses" if is_openai else "chat")) == "responses":
        create, write, read = client.responses.with_raw_response.create, _responses_request, _responses_turn
    else:
        create, write, read = client.chat.completions.with_raw_response.create, _chat_request, _chat_turn
    request = write(chat)
    try:
        body = create(model=model, store=False, **request).content
    except openai.APIStatusError as error:
        # The server's own message may echo the key or the prompt.
        return Turn(failure=no_answer(f"The model's server answered HTTP {error.status_code}."))
    except openai.APIError:
        return Turn(failure=no_answer("The model's server did not answer."))
    try:
        turn = read(from_json(body)) if len(body) <= MAX_REPLY_BYTES else Turn(failure=_TOO_LONG)
    except (ValueError, LookupError, TypeError, AttributeError):
        turn = Turn(failure=no_answer("The model's server sent a reply that could not be read."))
    if turn.input_tokens > 0 and turn.output_tokens >= 0:
        return turn
    # A server that reports no usage must not escape the token limits.
    sent, received = len(json.dumps(request)) // BYTES_PER_TOKEN, len(body) // BYTES_PER_TOKEN
    return turn.model_copy(update={"input_tokens": sent, "output_tokens": received})


@cache
def _client(url: str, key: str | None, timeout_s: int) -> openai.OpenAI:
    retries = min(2, LONGEST_TURN_S // timeout_s - 1)
    timeout = openai.Timeout(timeout_s, connect=5)
    # The SDK insists on a key, which a self-hosted server may not have.
    return openai.OpenAI(base_url=url, api_key=key or "none", timeout=timeout, max_retries=retries)


def _messages(transcript: Transcript, has_tools: bool) -> Iterator[Message]:
    prompt = transcript.opening.prompt
    # In plain words and last, since a small model otherwise answers from the records and calls no tool.
    task = prompt.first_turn_with_search if transcript.opening.searches else prompt.first_turn
    yield f"{transcript.opening.message}\n\n{task}"
    for number, turn in enumerate(transcript.turns, 1):
        if not turn.had_tools and number == transcript.hops + 1:
            yield prompt.last_turn
        yield turn
        for position, call in enumerate(turn.calls):
            if not turn.had_tools or position >= MAX_CALLS_PER_TURN:
                yield call, '{"error":"Not run: over the limit on tool calls."}'
            else:
                result = transcript.result(number, position)
                yield call, result.shown if result else '{"error":"The tool failed. Nothing was checked."}'
        if not turn.is_hop:
            yield prompt.ask_again.format(problem=parse_answer(turn.text))
    if not has_tools and len(transcript.turns) == transcript.hops:
        yield prompt.last_turn


def _function(tool: Tool[Any]) -> Json:
    parameters = strict_schema(tool.arguments)
    return {"name": tool.name, "description": tool.description, "parameters": parameters, "strict": True}


def _answer_format(answer: type[BaseModel]) -> Json:
    # Sent only without tools: given both, some servers begin the answer and call nothing.
    return {"name": answer.__name__.lower(), "schema": strict_schema(answer), "strict": True}


def _chat_request(chat: _Chat) -> Json:
    system, messages, tools, answer = chat
    request = {
        "messages": [{"role": "system", "content": system}, *map(_chat_message, messages)],
        "max_completion_tokens": MAX_OUTPUT_TOKENS,
    }
    if tools:
        return request | {"tools": [{"type": "function", "function": _function(tool)} for tool in tools]}
    return request | {"response_format": {"type": "json_schema", "json_schema": _answer_format(answer)}}


def _chat_message(message: Message) -> Json:
    if isinstance(message, str):
        return {"role": "user", "content": message}
    if isinstance(message, tuple):
        return {"role": "tool", "tool_call_id": message[0].id, "content": message[1]}
    if not message.calls:
        return {"role": "assistant", "content": message.text}
    return {
        "role": "assistant",
        "content": message.text or None,
        "tool_calls": [*map(_chat_call, message.calls)],
    }


def _chat_call(call: Call) -> Json:
    # Self-hosted servers parse the history for their chat template, and fail on broken arguments.
    arguments = call.arguments if isinstance(read_arguments(call), dict) else "{}"
    return {"id": call.id, "type": "function", "function": {"name": call.tool, "arguments": arguments}}


def _chat_turn(reply: Json) -> Turn:
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    message = choice["message"]
    cut_off = choice.get("finish_reason") in ("length", "content_filter")
    failure = _REFUSED if message.get("refusal") else _CUT_OFF if cut_off else None
    calls = () if failure else message.get("tool_calls") or ()
    return Turn(
        text=message.get("content") or "",
        calls=tuple(_call(call["id"], call["function"]) for call in calls),
        failure=failure,
        input_tokens=usage.get("prompt_tokens") or 0,
        output_tokens=usage.get("completion_tokens") or 0,
    )


def _responses_request(chat: _Chat) -> Json:
    system, messages, tools, answer = chat
    request = {
        "instructions": system,
        "input": [item for message in messages for item in _responses_items(message)],
        "max_output_tokens": MAX_OUTPUT_TOKENS,
    }
    if tools:
        return request | {"tools": [{"type": "function", **_function(tool)} for tool in tools]}
    return request | {"text": {"format": {"type": "json_schema", **_answer_format(answer)}}}


def _responses_items(message: Message) -> Sequence[Json]:
    if isinstance(message, str):
        return [{"role": "user", "content": message}]
    if isinstance(message, tuple):
        return [{"type": "function_call_output", "call_id": message[0].id, "output": message[1]}]
    return message.items


def _responses_turn(reply: Json) -> Turn:
    items, usage = reply["output"], reply.get("usage") or {}
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    refused = any(part["type"] == "refusal" for part in parts)
    failure = _REFUSED if refused else _CUT_OFF if reply.get("status") in ("incomplete", "failed") else None
    calls = () if failure else [item for item in items if item["type"] == "function_call"]
    # Commentary may come in messages of its own, ahead of the answer.
    texts = [part["text"] for part in parts if part["type"] == "output_text"]
    return Turn(
        text=texts[-1] if texts else "",
        calls=tuple(_call(call["call_id"], call) for call in calls),
        items=items,
        failure=failure,
        input_tokens=usage.get("input_tokens") or 0,
        output_tokens=usage.get("output_tokens") or 0,
    )


def _call(call_id: str, function: Json) -> Call:
    return Call(id=call_id, tool=function["name"], arguments=function.get("arguments") or "{}")
