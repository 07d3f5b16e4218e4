"""Conditions that stop a command or a request. Expected outcomes of a lookup are values: see `answer`."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

_OWN_WORDS = {
    "extra_forbidden": "unknown field",
    "date_from_datetime_parsing": "is not a day; write year, month and day, such as 2026-03-03",
}


class KybError(Exception):
    """Its message names the cause and can be shown as it is."""


class BadInput(KybError):
    pass


class TooLarge(BadInput):
    pass


class NoSuchRecord(BadInput):
    pass


class Conflict(BadInput):
    pass


class TooOften(KybError):
    pass


class Forbidden(KybError):
    pass


class AwaitsSecondPerson(KybError):
    """The act was recorded as a proposal, and has no effect yet."""


class BadSetting(BadInput):
    pass


class Upgrading(KybError):
    """Stored runs are still being turned into customers. The state machine's `Retry` matches it by name."""


class RateLimited(Exception):
    """The step must wait. The state machine's `Retry` matches this class by name."""


def describe(error: ValidationError) -> str:
    """Names each field at fault without quoting its value, which may be personal data."""
    return describe_faults(error.errors(include_input=False))


def describe_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    problems = []
    for fault in faults[:10]:
        field = ".".join(str(part)[:60] for part in fault["loc"])
        message = _OWN_WORDS.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems)
