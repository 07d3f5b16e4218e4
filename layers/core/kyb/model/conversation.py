"""What is put to a model, in no provider's format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from kyb.domain.value import Value
from kyb.model.turn import ToolRequest, Turn


class ToolDefinition(Value):
    """A tool as a model is told of it."""

    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema."""


@dataclass(frozen=True)
class CallResult:
    call: ToolRequest
    text: str


@dataclass(frozen=True)
class Picture:
    """Only a model that can see takes one."""

    base64_jpeg: str

    @property
    def url(self) -> str:
        return f"data:image/jpeg;base64,{self.base64_jpeg}"


Message = str | Picture | Turn | CallResult
"""The user's words or picture, the model's turn, or the result of one of its calls."""


@dataclass(frozen=True)
class Conversation:
    system: str
    messages: Sequence[Message]
    schema: type[BaseModel]
    """Of the final reply. Not every server enforces it, so `system` must describe it too."""
    tools: Sequence[ToolDefinition] = ()
    may_call_tools: bool = False
    """When false, the model is asked for its final reply."""
