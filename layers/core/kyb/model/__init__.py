"""One call to a model. Callers pass a `Conversation` and get a `Turn`: no wire format leaves this package."""

from kyb.model.conversation import CallResult, Conversation, Message, ToolDefinition
from kyb.model.endpoint import LONGEST_TURN_S, Busy
from kyb.model.exchange import ask
from kyb.model.schema import parse_reply, strict_schema
from kyb.model.turn import ToolRequest, Turn, model_failure

__all__ = [
    "LONGEST_TURN_S",
    "Busy",
    "CallResult",
    "Conversation",
    "Message",
    "ToolDefinition",
    "ToolRequest",
    "Turn",
    "ask",
    "model_failure",
    "parse_reply",
    "strict_schema",
]
