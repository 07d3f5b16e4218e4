"""A run's provider calls and tool calls, in one order of time."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from kyb.domain.run.logs import Calls, ProviderCall, ToolCall

# The page stays small enough to open and to send, however much the providers said.
MAX_REPLY_CHARS = 50_000
MAX_ALL_REPLIES_CHARS = 4_000_000
# An escaped backslash is matched too, so that what follows it is not taken for an escape.
_JSON_ESCAPES = re.compile(r"\\\\|(?:\\u[0-9a-fA-F]{4})+")
_NOT_REGISTERS = ("tavily", "opensanctions", "wikidata")


@dataclass(frozen=True)
class Step:
    number: int
    call: ProviderCall | ToolCall
    room_chars: int
    attempt: int = 1
    """Counts the calls that asked a provider the same question."""

    @property
    def is_tool(self) -> bool:
        return isinstance(self.call, ToolCall)

    @property
    def is_from_register(self) -> bool:
        return isinstance(self.call, ProviderCall) and self.call.source not in _NOT_REGISTERS

    @property
    def question(self) -> str:
        asked = self.call.arguments if isinstance(self.call, ToolCall) else self.call.query
        return asked if isinstance(asked, str) else json.dumps(asked, ensure_ascii=False)

    @property
    def reply(self) -> str:
        return self.call.result if isinstance(self.call, ToolCall) else self.call.response

    @cached_property
    def readable_reply(self) -> str:
        """With `£` where JSON wrote an escape for it. All else stands as it was stored."""
        return _JSON_ESCAPES.sub(_unescaped, self.reply)


def _unescaped(escapes: re.Match[str]) -> str:
    text: str = json.loads(f'"{escapes[0]}"')
    return text if text.isprintable() and not {'"', "\\"} & set(text) else escapes[0]


def timeline(calls: Calls, all_replies_chars: int = MAX_ALL_REPLIES_CHARS) -> list[Step]:
    logged: list[ProviderCall | ToolCall] = [*calls.tool_calls, *calls.provider_calls]
    logged.sort(key=lambda call: call.called_at)
    room_chars = min(MAX_REPLY_CHARS, all_replies_chars // max(len(logged), 1))
    steps = []
    attempts: Counter[object] = Counter()
    for number, call in enumerate(logged, start=1):
        question = (call.source, call.fingerprint) if isinstance(call, ProviderCall) else number
        attempts[question] += 1
        steps.append(Step(number, call, room_chars, attempts[question]))
    return steps


def step_that_returned(steps: Sequence[Step], url: str) -> Step | None:
    """The provider's own reply where it names the address, or else what the researcher was shown."""
    holding = [step for step in steps if f'"{url}"' in step.reply]
    return min(holding, key=lambda step: step.is_tool, default=None)
