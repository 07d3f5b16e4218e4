"""Replies and queries that only the API has."""

from pydantic import ConfigDict, Field

from kyb.domain.logs import Calls
from kyb.domain.request import Short
from kyb.domain.review import Export
from kyb.domain.run import RunSummary
from kyb.domain.value import Value


class Accepted(Value):
    run_id: str


class _Query(Value):
    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid")


class RunsQuery(_Query):
    limit: int = Field(100, ge=1, le=500)
    cursor: str | None = Field(None, pattern=r"^[0-9T]{21}r-[0-9a-f]{20}$")
    reference: Short | None = None


class RunsPage(Value):
    runs: tuple[RunSummary, ...]
    next_cursor: str | None


class CallsQuery(_Query):
    limit: int = Field(100, ge=1, le=500)
    cursor: str | None = Field(None, pattern=r"^(provider|tool|guard)\.[a-z0-9_.]{1,100}$")


class CallsPage(Calls):
    next_cursor: str | None


class Download(Export):
    url: str
    """Serves the file for five minutes."""


class Problem(Value):
    """RFC 9457."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
