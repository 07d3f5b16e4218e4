"""A run's provider calls and tool calls, in one order of time."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from kyb.domain.logs import Calls, ProviderCall, ToolCall

# The page stays small enough to open and to send, however much the providers said.
MAX_REPLY_CHARS = 50_000
MAX_ALL_REPLIES_CHARS = 4_000_000


@dataclass(frozen=True)
class Step:
    number: int
    call: ProviderCall | ToolCall
    room_chars: int

    @property
    def is_tool(self) -> bool:
        return isinstance(self.call, ToolCall)

    @property
    def question(self) -> str:
        asked = self.call.arguments if isinstance(self.call, ToolCall) else self.call.query
        return asked if isinstance(asked, str) else json.dumps(asked, ensure_ascii=False)

    @property
    def reply(self) -> str:
        return self.call.result if isinstance(self.call, ToolCall) else self.call.response


def timeline(calls: Calls) -> list[Step]:
    logged: list[ProviderCall | ToolCall] = [*calls.tool_calls, *calls.provider_calls]
    logged.sort(key=lambda call: call.called_at)
    room_chars = min(MAX_REPLY_CHARS, MAX_ALL_REPLIES_CHARS // max(len(logged), 1))
    return [Step(number, call, room_chars) for number, call in enumerate(logged, start=1)]


def step_that_returned(steps: Sequence[Step], url: str) -> Step | None:
    """The provider's own reply where it names the address, or else what the researcher was shown."""
    holding = [step for step in steps if f'"{url}"' in step.reply]
    return min(holding, key=lambda step: step.is_tool, default=None)
