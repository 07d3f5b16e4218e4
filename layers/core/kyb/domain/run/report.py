"""The verification report: what code established, before any model ran."""

from typing import Literal

from pydantic import Field

from kyb.domain.run.finding import FindingTraits
from kyb.domain.run.reasons import Code
from kyb.domain.value import Value, digest

CheckStatus = Literal["pass", "warning", "fail", "inconclusive", "not_covered"]


class Check(Value):
    check: str
    status: CheckStatus
    summary: str
    source_url: str | None = None


class Report(Value):
    checks: tuple[Check, ...] = ()


class Reason(Value):
    """Something that a step saw. Only the policy table says what follows from it."""

    code: str
    message: str
    about: str | None = Field(None, exclude_if=lambda about: about is None)
    """What tells it from other reasons with its code, in every run: an id or a digest, and never a name."""
    next_action: str | None = None
    """Set where the step knows better than the policy's general advice."""
    retryable: bool = False
    source_url: str | None = None
    finding: FindingTraits | None = None
    """Set on `adverse_finding` and `finding_dismissed`."""

    @property
    def kind(self) -> Code:
        return Code(self.code)

    @property
    def is_echo(self) -> bool:
        """It only says that one of the customer's own concerns is still open."""
        return self.code == Code.earlier_finding_open and self.about is None

    @property
    def concern_id(self) -> str:
        """A reason that does not say what it is about can be known again only by its words."""
        return "n-" + digest(self.code, self.about or self.message)[:12]


class Checked(Value):
    check: Check
    reasons: tuple[Reason, ...] = ()


class Coverage(Value):
    source: str
    status: Literal["checked", "unavailable", "not_searched", "not_covered", "off"]
    detail: str = ""


def about(*facts: object) -> str:
    """For a reason that is about several things, or about something that must not be shown."""
    return digest(*facts)[:12]
