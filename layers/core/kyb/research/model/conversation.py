"""What is put to a model, in no provider's format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel

from kyb.research.prompt import Answer, parse_answer, strict_schema
from kyb.research.tool import Tool
from kyb.research.tools import TOOLS
from kyb.research.transcript import MAX_CALLS_PER_TURN, ToolDefinition, ToolRequest, Transcript, Turn

_NOT_RUN = '{"error":"Not run: over the limit on tool calls."}'
_FAILED = '{"error":"The tool failed. Nothing was checked."}'


@dataclass(frozen=True)
class CallResult:
    call: ToolRequest
    text: str


Message = str | Turn | CallResult
"""The user's words, the model's turn, or the result of one of its calls."""


@dataclass(frozen=True)
class Conversation:
    system: str
    messages: Sequence[Message]
    answer: type[BaseModel]
    """Not every server enforces this schema, so `system` must describe it too."""
    tools: Sequence[ToolDefinition] = ()
    may_call_tools: bool = False
    """When false, the model is asked for its answer."""

    @classmethod
    def of_research(cls, transcript: Transcript, *, may_call_tools: bool) -> Self:
        """Each turn's conversation begins with the whole of the last one's: the same prompt, tools and words.

        Claude refuses its own earlier thinking if anything before it has changed.
        """
        opening = transcript.opening
        # A run that an earlier release opened has only the tools' names.
        tools = opening.definitions or [define(tool) for tool in TOOLS if tool.name in opening.tools]
        return cls(
            system=opening.prompt.system,
            messages=list(_messages(transcript, may_call_tools)),
            answer=Answer,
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
    task = prompt.first_turn_with_search if transcript.opening.searches else prompt.first_turn
    yield f"{transcript.opening.message}\n\n{task}"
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
            yield prompt.ask_again.format(problem=parse_answer(turn.text))
    if not may_call_tools and len(transcript.turns) == transcript.hops:
        yield prompt.last_turn
