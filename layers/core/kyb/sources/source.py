"""What a provider module declares, and how it asks its questions."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Protocol, TypeVar
from urllib.parse import quote, urlencode

from pydantic_core import from_json

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.logs import CallOutcome, ProviderCall
from kyb.domain.value import digest
from kyb.settings import RateLimit, Settings

T = TypeVar("T")


def by_status(status: int, body: str) -> CallOutcome:
    """How most providers mean their statuses."""
    if status in (404, 410):
        return "not_found"
    if status == 429:
        return "throttled"
    if status == 408 or status >= 500:
        return "outage"
    return "answered" if 200 <= status < 300 else "refused"


def throttling_with(*statuses: int) -> Callable[[int, str], CallOutcome]:
    """For a provider that says "slow down" with these statuses too."""
    return lambda status, body: "throttled" if status in statuses else by_status(status, body)


def segment(text: str) -> str:
    """Outside text as one segment of a path. Dots are escaped too, or `..` would climb out of it."""
    return quote(text, safe="").replace(".", "%2E")


@dataclass(frozen=True)
class Question:
    operation: str
    path: str
    """Under the base URL, with outside text passed through `segment`."""
    params: Mapping[str, str | int] = field(default_factory=dict)
    body: Mapping[str, Any] | None = None
    """Makes the call a POST."""
    may_be_absent: bool = False
    """Whether a 404 is an answer. Anywhere else it means a wrong address, never "no such company"."""
    limited: bool = True
    """False for a call that the provider leaves out of the source's rate limits."""
    fresh: bool = False
    """Whether it is about this very moment, so that no cached reply will do."""
    base_url: str | None = None
    """For a provider that answers this question from a second host."""

    def __str__(self) -> str:
        target = f"{self.path}?{urlencode(self.params)}" if self.params else self.path
        return (
            f"GET {target}"
            if self.body is None
            else f"POST {target} {json.dumps(self.body, ensure_ascii=False)}"
        )


@dataclass(frozen=True)
class Source:
    name: str
    title: str
    base_url: str
    offers: str
    """What it adds, in an analyst's words."""
    probe: Question
    """One cheap call that shows the source to be reachable and its key to be good."""
    probe_field: str
    """A field of a good reply to it. A proxy's or a bot check's page has none."""
    authorize: Callable[[str], dict[str, str]] | None = None
    """The headers that carry the key. None for a source that needs no key."""
    key_from: str | None = None
    """Where a user gets a key."""
    self_hostable: bool = False
    """Whether an address of the user's own stands in for the key."""
    needs_contact: bool = False
    """Whether the provider demands the operator's e-mail address. No other provider is sent it."""
    left_undone: str = ""
    """What a result says was not checked, when the source was not asked."""
    caveat: str = ""
    """What a result says of its reach, when it was asked."""
    deadline_s: float = 8.0
    """For one question, its retries included."""
    headers: Mapping[str, str] = field(default_factory=dict)
    rate_limits: tuple[RateLimit, ...] = ()
    calls_at_once: int | None = None
    """Of all runs together."""
    calls_per_run: int | None = None
    absence_lasts: bool = True
    """False for a provider whose "not found" may be a passing fault, which the cache must not repeat."""
    classify: Callable[[int, str], CallOutcome] = by_status

    def address(self, question: Question, settings: Settings) -> str:
        return settings.url(self.name) or question.base_url or self.base_url

    def provider(self, settings: Settings) -> str:
        """Names it at one address, so that a mock shares no cache or quota with the real service."""
        return f"{self.name}#{digest(settings.url(self.name) or self.base_url)[:12]}"

    def limits(self, question: Question, settings: Settings) -> list[RateLimit]:
        """The shortest window first, so that a step that waits spends none of a longer one's calls."""
        limits = settings.rate_limits.get(self.name, self.rate_limits) if question.limited else ()
        return sorted(limits, key=lambda limit: limit.window_s)

    def fingerprint(self, question: Question) -> str:
        return digest(self.name, str(question))[:24]


class Reply(NamedTuple):
    source: str
    status: int
    text: str
    retrieved_at: datetime

    def json(self) -> Any:
        """Raises `ValueError` for what is not JSON or is nested more than 200 deep."""
        return from_json(self.text.removeprefix("\ufeff"), allow_inf_nan=False)

    def provenance(self, url: str, **details: Any) -> Provenance:
        return Provenance(source=self.source, url=url, retrieved_at=self.retrieved_at, **details)


class Asker(Protocol):
    """The live gateway, or a replay of stored replies."""

    @property
    def asked_at(self) -> datetime:
        """The run's own "now", so that a repeated step asks the very same questions."""

    def ask(self, source: Source, question: Question, read: Callable[[Reply], T]) -> T | Missing:
        """`read` may raise on any shape that it does not expect: that makes the reply unreadable."""


_FAILURES: dict[CallOutcome, str] = {
    "throttled": "kept asking us to slow down",
    "outage": "did not answer properly",
    "refused": "refused the call; check its key and its address",
    "quota_spent": "has no calls left in its quota, or the plan does not cover this call",
    "unreadable": "sent a reply that could not be read",
}


def interpret(source: Source, call: ProviderCall, read: Callable[[Reply], T]) -> T | Missing:
    """Turns a logged call into a value."""
    if call.outcome == "not_found":
        return not_found(source)
    if call.outcome != "answered" or call.status is None:
        return unavailable(source, call.outcome, call.error or f"HTTP {call.status}")
    try:
        return read(Reply(source.name, call.status, call.response, call.retrieved_at))
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        return unavailable(source, "unreadable")


def is_absent(answer: object) -> bool:
    return isinstance(answer, Missing) and answer.status == "not_found"


def not_found(source: Source, detail: str | None = None) -> Missing:
    return Missing(
        status="not_found", source=source.name, detail=detail or f"{source.title} has no such record."
    )


def unavailable(source: Source, outcome: CallOutcome, cause: str | None = None) -> Missing:
    return Missing(
        status="unavailable",
        source=source.name,
        detail=f"{source.title} {_FAILURES[outcome]}{f' ({cause})' if cause else ''}.",
        retryable=True,
    )
