"""OpenAI's Chat Completions, which self-hosted servers imitate."""

from kyb.domain.lookup import Missing
from kyb.model.conversation import CallResult, Conversation, Message, Picture
from kyb.model.endpoint import CUT_OFF, MAX_OUTPUT_TOKENS, REFUSED, Json
from kyb.model.formats.functions import read_call, write_function, write_reply_format
from kyb.model.turn import ToolRequest, Turn

PATH = "/chat/completions"
_MESSAGE_FIELDS = {"role", "content", "tool_calls", "refusal", "annotations", "audio", "function_call"}
_CALL_FIELDS = {"id", "type", "function", "index"}


def write(conversation: Conversation) -> Json:
    system = {"role": "system", "content": conversation.system}
    request: Json = {
        "messages": [system, *map(_message, conversation.messages)],
        "max_completion_tokens": MAX_OUTPUT_TOKENS,
        "store": False,
    }
    if conversation.tools:
        request["tools"] = [
            {"type": "function", "function": write_function(tool)} for tool in conversation.tools
        ]
    if conversation.tools and not conversation.may_call_tools:
        request["tool_choice"] = "none"
    if not conversation.may_call_tools:
        schema = write_reply_format(conversation.schema)
        request["response_format"] = {"type": "json_schema", "json_schema": schema}
    return request


def read(reply: Json) -> Turn:
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    message, failure = choice["message"], _failure(choice)
    calls = () if failure else message.get("tool_calls") or ()
    return Turn(
        text=message.get("content") or "",
        calls=tuple(read_call(call["id"], call["function"]) for call in calls),
        replay=tuple(_own_fields(part) for part in (message, *calls)),
        failure=failure,
        input_tokens=usage.get("prompt_tokens") or 0,
        output_tokens=usage.get("completion_tokens") or 0,
    )


def _message(message: Message) -> Json:
    if isinstance(message, str):
        return {"role": "user", "content": message}
    if isinstance(message, Picture):
        return {"role": "user", "content": [{"type": "image_url", "image_url": {"url": message.url}}]}
    if isinstance(message, CallResult):
        return {"role": "tool", "tool_call_id": message.call.id, "content": message.text}
    # A turn that an earlier release stored has no such fields.
    of_message, *of_calls = message.replay or [{}] * (1 + len(message.calls))
    if not message.calls:
        return of_message | {"role": "assistant", "content": message.text}
    calls = [own | _call(call) for call, own in zip(message.calls, of_calls, strict=True)]
    return of_message | {"role": "assistant", "content": message.text or None, "tool_calls": calls}


def _own_fields(part: Json) -> Json:
    """What a server adds to a message or a call, such as its reasoning, it may insist on getting back."""
    standard = _MESSAGE_FIELDS | _CALL_FIELDS
    return {name: value for name, value in part.items() if name not in standard and value is not None}


def _call(call: ToolRequest) -> Json:
    # Self-hosted servers parse the history for their chat template, and fail on broken arguments.
    arguments = call.arguments if isinstance(call.read_arguments(), dict) else "{}"
    return {"id": call.id, "type": "function", "function": {"name": call.tool, "arguments": arguments}}


def _failure(choice: Json) -> Missing | None:
    if choice["message"].get("refusal"):
        return REFUSED
    if choice.get("finish_reason") in ("length", "content_filter"):
        return CUT_OFF
    return None
