"""The advisory half of a result."""

from typing import Literal

from kyb.domain.value import Value


class Evidence(Value):
    """A quote that code found in a stored source. The claim is the researcher's reading of it."""

    claim: str
    quote: str
    """As the source wrote it."""
    source_url: str
    adverse: bool
    added_words: tuple[str, ...] = ()
    """Words of the claim that the source does not use. Code cannot tell if they are a fair rewording."""
    source: str | None = None
    title: str | None = None
    before: str = ""
    after: str = ""
    """The source's text on either side of the quote."""
    subject: str | None = None
    date: str | None = None
    stage: str | None = None
    """These three are the researcher's, unverified."""


class Ungrounded(Value):
    claim: str
    reason: str
    source_url: str | None = None
    """Set only when a tool returned it, so that an invented address never becomes a link."""


class Research(Value):
    researcher: Literal["model", "checklist"] | None = None
    """None when research did not start."""
    hops: int = 0
    prompt_version: str | None = None
    model: str | None = None
    searches: tuple[str, ...] = ()
    """The web searches that the researcher itself made, from the log."""
    summary: str | None = None
    """The researcher's own words, unverified."""
    evidence: tuple[Evidence, ...] = ()
    overlooked: tuple[Evidence, ...] = ()
    """Adverse quotes that the checklist found and the model did not report."""
    ungrounded: tuple[Ungrounded, ...] = ()
    input_tokens: int = 0
    output_tokens: int = 0
