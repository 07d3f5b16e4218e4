"""The advisory half of a result."""

from typing import Literal

from kyb.domain.value import Value


class Evidence(Value):
    claim: str
    quote: str
    source_url: str
    adverse: bool


class Ungrounded(Value):
    claim: str
    reason: str


class Research(Value):
    researcher: Literal["model", "checklist"] | None = None
    """None when research did not start."""
    hops: int = 0
    prompt_version: str | None = None
    model: str | None = None
    summary: str | None = None
    """The researcher's own words, unverified."""
    evidence: tuple[Evidence, ...] = ()
    ungrounded: tuple[Ungrounded, ...] = ()
    input_tokens: int = 0
    output_tokens: int = 0
