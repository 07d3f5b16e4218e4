"""OpenAI's Responses API, which its current models need in order to call tools."""

from collections.abc import Sequence

from kyb.domain.lookup import Missing
from kyb.model.conversation import CallResult, Conversation, Message, Picture
from kyb.model.endpoint import CUT_OFF, MAX_OUTPUT_TOKENS, REFUSED, Json
from kyb.model.formats.functions import read_call, write_function, write_reply_format
from kyb.model.turn import Turn

PATH = "/responses"


def write(conversation: Conversation) -> Json:
    request: Json = {
        "instructions": conversation.system,
        "input": [item for message in conversation.messages for item in _items(message)],
        "max_output_tokens": MAX_OUTPUT_TOKENS,
        "store": False,
    }
    if conversation.tools:
        request["tools"] = [{"type": "function", **write_function(tool)} for tool in conversation.tools]
    if conversation.tools and not conversation.may_call_tools:
        request["tool_choice"] = "none"
    if not conversation.may_call_tools:
        request["text"] = {"format": {"type": "json_schema", **write_reply_format(conversation.schema)}}
    return request


def read(reply: Json) -> Turn:
    items, usage = reply["output"], reply.get("usage") or {}
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    failure = _failure(reply, parts)
    calls = () if failure else [item for item in items if item["type"] == "function_call"]
    # Commentary may come in messages of its own, ahead of the answer.
    texts = [part["text"] for part in parts if part["type"] == "output_text"]
    return Turn(
        text=texts[-1] if texts else "",
        calls=tuple(read_call(call["call_id"], call) for call in calls),
        replay=items,
        failure=failure,
        input_tokens=usage.get("input_tokens") or 0,
        output_tokens=usage.get("output_tokens") or 0,
    )


def _items(message: Message) -> Sequence[Json]:
    if isinstance(message, str):
        return [{"role": "user", "content": message}]
    if isinstance(message, Picture):
        return [
            {"role": "user", "content": [{"type": "input_image", "image_url": message.url, "detail": "high"}]}
        ]
    if isinstance(message, CallResult):
        return [{"type": "function_call_output", "call_id": message.call.id, "output": message.text}]
    return _replayable(message.replay)


def _replayable(items: Sequence[Json]) -> Sequence[Json]:
    """Azure may send reasoning without its content. Nothing is stored there, so it cannot take that back."""
    kept = [item for item in items if item["type"] != "reasoning" or item.get("encrypted_content")]
    if len(kept) == len(items):
        return items
    # An item's id would make the server look for the reasoning that led to it.
    return [
        {field: value for field, value in item.items() if field != "id" or item["type"] == "reasoning"}
        for item in kept
    ]


def _failure(reply: Json, parts: Sequence[Json]) -> Missing | None:
    if any(part["type"] == "refusal" for part in parts):
        return REFUSED
    if reply.get("status") in ("incomplete", "failed"):
        return CUT_OFF
    return None
