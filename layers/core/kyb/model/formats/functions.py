"""What OpenAI's two formats share: function tools, their calls, and the reply's schema."""

from pydantic import BaseModel

from kyb.model.conversation import ToolDefinition
from kyb.model.endpoint import Json
from kyb.model.schema import strict_schema
from kyb.model.turn import ToolRequest


def write_function(tool: ToolDefinition) -> Json:
    return {"name": tool.name, "description": tool.description, "parameters": tool.parameters, "strict": True}


def write_reply_format(schema: type[BaseModel]) -> Json:
    """Only for a turn that may call no tool: given both, some servers begin the answer and call nothing."""
    return {"name": schema.__name__.lower(), "schema": strict_schema(schema), "strict": True}


def read_call(call_id: str, function: Json) -> ToolRequest:
    return ToolRequest(id=call_id, tool=function["name"], arguments=function.get("arguments") or "{}")
