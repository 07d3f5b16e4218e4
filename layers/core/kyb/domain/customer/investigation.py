"""What the case analyst gives: a brief of a case, or the answer to a question. It only ever suggests."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, StringConstraints

from kyb.domain.customer.attachment import Attachment
from kyb.domain.run.finding import Finding
from kyb.domain.run.policy import Risk, Verdict
from kyb.domain.run.research import SuggestedAct, Ungrounded
from kyb.domain.run.screening import Hit
from kyb.domain.value import Value

Author = Literal["code", "model"]


class NewInvestigation(Value):
    model_config = ConfigDict(extra="forbid")

    question: Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)] | None = None
    """Left out, it asks for a brief of the case."""


class Statement(Value):
    quote: str
    """As it stands in the source, in whole sentences or lines."""
    source: str
    """A web address, or the API's path to what kyb has stored."""
    title: str | None = None
    unverified_wording: str | None = None
    """The model's own words, where they differ from the quote."""
    concern: str | None = None
    by: Author = "code"


class Suggestion(Value):
    """What to do about one open concern, or about one of its hits. Code writes all but the last field."""

    concern: str
    code: str
    risk: Risk
    message: str
    act: SuggestedAct
    grounds: tuple[str, ...]
    facts_for: tuple[str, ...] = ()
    """That the concern is real."""
    facts_against: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    run_id: str
    hit_id: str | None = None
    finding_id: str | None = None
    maybe_namesake: bool = False
    by: Author = "code"
    """Who chose the act."""
    unverified_wording: str | None = None

    @property
    def matter(self) -> tuple[str, str | None]:
        return self.concern, self.hit_id

    @property
    def draft(self) -> str:
        """The reason with which its form is filled in."""
        return " ".join(self.grounds)


class Investigation(Value):
    investigation_id: str | None = None
    """None for a brief that code has just written, and nothing has stored."""
    customer_id: str
    case_id: str | None = None
    run_id: str
    """The customer's latest."""
    question: str | None = None
    status: Literal["running", "completed", "incomplete"] = "completed"
    asked_by: str | None = None
    created_at: datetime
    model: str | None = None
    prompt_version: str | None = None
    statements: tuple[Statement, ...] = ()
    ungrounded: tuple[Ungrounded, ...] = ()
    """What the model said or suggested, and code refused."""
    suggestions: tuple[Suggestion, ...] = ()
    decision: Verdict | None = None
    """What the suggestions come to. None while something is still to be asked or judged."""
    memo: str = ""
    """A draft of the decision's reason, or the answer to the question. A model's is unverified."""
    memo_by: Author = "code"
    findings: tuple[Finding, ...] = ()
    """The bad news that it came upon. What was new has joined the case."""
    looked_at: tuple[str, ...] = ()
    """Each tool call, from the log."""
    problems: tuple[str, ...] = ()
    hops: int = 0
    tokens: int = 0


class InvestigationPage(Value):
    investigations: tuple[Investigation, ...]
    """Newest first."""
    next_cursor: str | None = None
    model: str | None = None
    """The one that would take a new question."""


class CaseFile(Value):
    """All that an investigation's tools know of the customer, frozen when it was asked for."""

    brief: Investigation
    """Code's."""
    hidden_codes: tuple[str, ...] = ()
    """Of concerns with these, a model learns only the code."""
    hits: dict[str, Hit] = {}
    timeline: tuple[str, ...] = ()
    """The newest entries, as sentences."""
    documents: tuple[Attachment, ...] = ()
    """Those that have text, if the policy lets a model see them."""
