"""What OpenAI's two formats share: function tools, their calls, and the answer's schema."""

from pydantic import BaseModel

from kyb.research.model.endpoint import Json
from kyb.research.prompt import strict_schema
from kyb.research.transcript import ToolDefinition, ToolRequest


def write_function(tool: ToolDefinition) -> Json:
    return {"name": tool.name, "description": tool.description, "parameters": tool.parameters, "strict": True}


def write_answer_format(answer: type[BaseModel]) -> Json:
    """Only for a turn that may call no tool: given both, some servers begin the answer and call nothing."""
    return {"name": answer.__name__.lower(), "schema": strict_schema(answer), "strict": True}


def read_call(call_id: str, function: Json) -> ToolRequest:
    return ToolRequest(id=call_id, tool=function["name"], arguments=function.get("arguments") or "{}")
