"""What a provider supplies, and what the wire formats have in common."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from kyb.model.conversation import Conversation
from kyb.model.turn import Turn, model_failure

MAX_OUTPUT_TOKENS = 8_000
"""Reasoning counts toward it."""
LONGEST_TURN_S = 850
CONNECT_TIMEOUT_S = 5
MAX_RETRIES = 2

CUT_OFF = model_failure("The model's reply was cut off.")
REFUSED = model_failure("The model refused to answer.", retryable=False)
TIMED_OUT = model_failure("The model did not answer within KYB_MODEL_TIMEOUT_S.")

_BUSY_STATUSES = (429, 529)
_OUT_OF_CREDIT = "insufficient_quota"
"""OpenAI sends it as a 429, though no wait will help."""
_CODE = re.compile(r"[A-Za-z_]{1,48}")
_PARAMETER = re.compile(r"[a-z_]{1,32}(\.[a-z_]{1,32}|\.?\[\d{1,4}]){0,6}")

Json = dict[str, Any]


class Endpoint(NamedTuple):
    """One model at one provider: a wire format, and the way to carry it."""

    write: Callable[[Conversation], Json]
    send: Callable[[Json], bytes]
    """Raises `NoReply` or `TooSlow`."""
    read: Callable[[Json], Turn]


class NoReply(Exception):
    """Its message is in our own words. A server's may echo the key, the prompt or the account."""

    def as_turn(self) -> Turn:
        return Turn(failure=model_failure(str(self)))


class Busy(NoReply):
    """The server asks us to come back later."""


class TooSlow(Exception):
    """The request was sent, and its reply did not come in time. It is paid for, so it is not sent again."""


def http_error(status: int, code: object, parameter: object = None) -> NoReply:
    """Keeps the server's code and the parameter at fault, where they look like nothing else."""
    details = []
    if isinstance(code, str) and _CODE.fullmatch(code):
        details.append(code)
    if isinstance(parameter, str) and _PARAMETER.fullmatch(parameter):
        details.append(f"parameter {parameter}")
    cause = f" ({', '.join(details)})" if details else ""
    kind = Busy if status in _BUSY_STATUSES and code != _OUT_OF_CREDIT else NoReply
    return kind(f"The model's server answered HTTP {status}{cause}.")


def retries(timeout_s: int) -> int:
    """As many as fit in one invocation."""
    return min(MAX_RETRIES, LONGEST_TURN_S // timeout_s - 1)
