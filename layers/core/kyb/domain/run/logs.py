"""A run's three logs."""

from datetime import datetime
from typing import Any, Literal

from kyb.domain.value import Value

CallOutcome = Literal["answered", "not_found", "throttled", "outage", "refused", "quota_spent", "unreadable"]


class ProviderCall(Value):
    source: str
    operation: str
    query: str
    status: int | None
    """The HTTP status. None when no reply came."""
    duration_ms: int
    response: str
    """Verbatim, except that an echoed key is masked."""
    outcome: CallOutcome
    error: str | None = None
    fingerprint: str
    """The same for the same question to the same source."""
    called_at: datetime
    retrieved_at: datetime
    """Earlier than `called_at` when the reply came from the cache."""
    cached: bool = False
    retry_after_s: float | None = None


class ToolCall(Value):
    hop: int
    position: int
    tool: str
    arguments: dict[str, Any] | str
    """As text when the model sent no valid JSON object."""
    result: str
    """Exactly what the model was shown."""
    called_at: datetime


class GuardRejection(Value):
    code: str
    rule: str
    text: str = ""
    """The start of what was withheld."""
    hop: int | None = None


class Calls(Value):
    provider_calls: tuple[ProviderCall, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    guard_rejections: tuple[GuardRejection, ...] = ()
