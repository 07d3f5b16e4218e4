"""Replies and queries that only the API has."""

from typing import Annotated

from pydantic import Field, WrapValidator
from pydantic_core import to_json

from kyb.domain.customer.review import Export
from kyb.domain.run.logs import Calls
from kyb.domain.run.request import Request, Short, parse_request
from kyb.domain.run.result import RunSummary
from kyb.domain.value import Value

# Identifiers are checked and tidied only on the way in, which `parse_request` knows how to ask for.
IncomingRequest = Annotated[Request, WrapValidator(lambda fields, _: parse_request(to_json(fields)))]
RunsCursor = Annotated[str, Field(pattern=r"^[0-9T]{21}r-[0-9a-f]{20}$")]


class RunsQuery(Value):
    limit: int = Field(100, ge=1, le=500)
    cursor: RunsCursor | None = None
    reference: Short | None = None


class RunsPage(Value):
    runs: tuple[RunSummary, ...]
    next_cursor: str | None


class CallsQuery(Value):
    limit: int = Field(100, ge=1, le=500)
    cursor: str | None = Field(None, pattern=r"^(provider|tool|guard)\.[a-z0-9_.]{1,100}$")


class ReplyQuery(Value):
    attempt: int | None = Field(None, ge=1)


class CallsPage(Calls):
    next_cursor: str | None


class Download(Export):
    url: str
    """Serves the file for five minutes."""
