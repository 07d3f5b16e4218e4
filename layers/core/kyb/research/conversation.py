"""A transcript as the conversation that is put to its model."""

from collections.abc import Iterator
from typing import Any

from kyb.model import CallResult, Conversation, Message, ToolDefinition, parse_reply, strict_schema
from kyb.research.tool import Tool
from kyb.research.tools import TOOLS
from kyb.research.transcript import MAX_CALLS_PER_TURN, Transcript

_NOT_RUN = '{"error":"Not run: over the limit on tool calls."}'
_FAILED = '{"error":"The tool failed. Nothing was checked."}'


def conversation_of(transcript: Transcript, *, may_call_tools: bool) -> Conversation:
    """Each turn's conversation begins with the whole of the last one's: the same prompt, tools and words.

    Claude refuses its own earlier thinking if anything before it has changed.
    """
    opening = transcript.opening
    # A run that an earlier release opened has only the tools' names.
    tools = opening.definitions or [define(tool) for tool in TOOLS if tool.name in opening.tools]
    return Conversation(
        system=opening.prompt.system,
        messages=list(_messages(transcript, may_call_tools)),
        schema=opening.report_type,
        tools=tools,
        may_call_tools=may_call_tools,
    )


def define(tool: Tool[Any]) -> ToolDefinition:
    return ToolDefinition(
        name=tool.name, description=tool.description, parameters=strict_schema(tool.arguments)
    )


def _messages(transcript: Transcript, may_call_tools: bool) -> Iterator[Message]:
    prompt = transcript.opening.prompt
    # In plain words and last, since a small model otherwise answers from the records and calls no tool.
    yield f"{transcript.opening.message}\n\n{transcript.opening.first_turn}"
    for number, turn in enumerate(transcript.turns, 1):
        if not turn.had_tools and number == transcript.hops + 1:
            yield prompt.last_turn
        yield turn
        for position, call in enumerate(turn.calls):
            if not turn.had_tools or position >= MAX_CALLS_PER_TURN:
                yield CallResult(call, _NOT_RUN)
            else:
                result = transcript.result(number, position)
                yield CallResult(call, result.shown if result else _FAILED)
        if not turn.is_hop:
            yield prompt.ask_again.format(problem=parse_reply(turn.text, transcript.opening.report_type))
    if not may_call_tools and len(transcript.turns) == transcript.hops:
        yield prompt.last_turn
