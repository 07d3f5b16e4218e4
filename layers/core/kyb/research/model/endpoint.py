"""What a provider supplies, and what the wire formats have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kyb.research.model.conversation import Conversation
from kyb.research.transcript import Turn, no_answer

MAX_OUTPUT_TOKENS = 8_000
"""Reasoning counts toward it."""
LONGEST_TURN_S = 850
CONNECT_TIMEOUT_S = 5
MAX_RETRIES = 2

CUT_OFF = no_answer("The model's reply was cut off.")
REFUSED = no_answer("The model refused to answer.", retryable=False)

Json = dict[str, Any]


@dataclass(frozen=True)
class Endpoint:
    """One model at one provider: a wire format, and the way to carry it."""

    write: Callable[[Conversation], Json]
    send: Callable[[Json], bytes]
    """Raises `NoReply`."""
    read: Callable[[Json], Turn]


class NoReply(Exception):
    """Its message is in our own words. A server's may echo the key, the prompt or the account."""


def retries(timeout_s: int) -> int:
    """As many as fit in one invocation."""
    return min(MAX_RETRIES, LONGEST_TURN_S // timeout_s - 1)
