"""What a model gave back, in no provider's format. Callers store it as it is."""

from typing import Any

from pydantic import AliasChoices, Field
from pydantic_core import from_json

from kyb.domain.lookup import Missing
from kyb.domain.value import Value


class ToolRequest(Value):
    id: str
    tool: str
    arguments: str

    def read_arguments(self) -> dict[str, Any] | str:
        """As text when they are no JSON object."""
        try:
            arguments = from_json(self.arguments, allow_inf_nan=False)
        except ValueError:
            return self.arguments
        return arguments if isinstance(arguments, dict) else self.arguments


class Turn(Value):
    text: str = ""
    calls: tuple[ToolRequest, ...] = ()
    replay: tuple[dict[str, Any], ...] = Field(default=(), validation_alias=AliasChoices("replay", "items"))
    """What the provider wants back with the next turn, such as sealed reasoning. Only its format reads it.

    Older rows call it `items`.
    """
    failure: Missing | None = None
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def model_failure(detail: str, *, retryable: bool = True) -> Missing:
    return Missing(status="unavailable", source="model", detail=detail, retryable=retryable)
