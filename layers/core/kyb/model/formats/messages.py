"""Anthropic's Messages, which its own API and Bedrock both carry."""

import json
from collections.abc import Sequence
from itertools import groupby

from kyb.domain.lookup import Missing
from kyb.model.conversation import CallResult, Conversation, Message, Picture, ToolDefinition
from kyb.model.endpoint import CUT_OFF, MAX_OUTPUT_TOKENS, REFUSED, Json
from kyb.model.schema import strict_schema
from kyb.model.turn import ToolRequest, Turn

VERSION = "2026-10-21"
_FINISHED = ("end_turn", "tool_use", "stop_sequence")
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def write(conversation: Conversation, *, strict: bool) -> Json:
    """With `strict`, the server enforces the schemas of the tools and the answer."""
    # A turn's results go in one user message, ahead of any words.
    by_role = groupby(conversation.messages, _role)
    request: Json = {
        "system": conversation.system,
        "messages": [
            {"role": role, "content": [block for message in messages for block in _blocks(message)]}
            for role, messages in by_role
        ],
        "max_tokens": MAX_OUTPUT_TOKENS,
    }
    if conversation.tools:
        request["tools"] = [_tool(tool, strict) for tool in conversation.tools]
        request["tool_choice"] = {"type": "auto" if conversation.may_call_tools else "none"}
    if strict and not conversation.may_call_tools:
        schema = strict_schema(conversation.schema)
        request["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
    return request


def read(reply: Json) -> Turn:
    blocks, usage = reply["content"], reply.get("usage") or {}
    failure = _failure(reply["stop_reason"])
    calls = () if failure else [block for block in blocks if block["type"] == "tool_use"]
    texts = [block["text"] for block in blocks if _is_text(block) and not _is_blank(block)]
    return Turn(
        text=texts[-1] if texts else "",
        calls=tuple(
            ToolRequest(
                id=call["id"], tool=call["name"], arguments=json.dumps(call["input"], ensure_ascii=False)
            )
            for call in calls
        ),
        replay=blocks,
        failure=failure,
        input_tokens=sum(usage.get(count) or 0 for count in _INPUT_COUNTS),
        output_tokens=usage.get("output_tokens") or 0,
    )


def _role(message: Message) -> str:
    return "assistant" if isinstance(message, Turn) else "user"


def _blocks(message: Message) -> Sequence[Json]:
    if isinstance(message, str):
        return [{"type": "text", "text": message}]
    if isinstance(message, Picture):
        source = {"type": "base64", "media_type": "image/jpeg", "data": message.base64_jpeg}
        return [{"type": "image", "source": source}]
    if isinstance(message, CallResult):
        return [{"type": "tool_result", "tool_use_id": message.call.id, "content": message.text}]
    # The server may send a blank text block or no block at all, but takes neither back.
    blocks = [block for block in message.replay if not _is_blank(block)]
    return blocks or [{"type": "text", "text": "(No reply.)"}]


def _is_text(block: Json) -> bool:
    return bool(block["type"] == "text")


def _is_blank(block: Json) -> bool:
    return _is_text(block) and not block["text"].strip()


def _tool(tool: ToolDefinition, strict: bool) -> Json:
    written: Json = {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
    if strict:
        written["strict"] = True
    return written


def _failure(stop_reason: str | None) -> Missing | None:
    if stop_reason == "refusal":
        return REFUSED
    # A reason that is new to us counts as cut off, so that no half-written call is run.
    return None if stop_reason in _FINISHED else CUT_OFF
