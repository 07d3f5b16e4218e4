"""The verification report: what code established, before any model ran."""

from typing import Literal

from kyb.domain.run.finding import FindingTraits
from kyb.domain.value import Value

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
    next_action: str | None = None
    """Set where the step knows better than the policy's general advice."""
    retryable: bool = False
    source_url: str | None = None
    finding: FindingTraits | None = None
    """Set on `adverse_finding` and `finding_dismissed`."""


class Checked(Value):
    check: Check
    reasons: tuple[Reason, ...] = ()


class Coverage(Value):
    source: str
    status: Literal["checked", "unavailable", "not_searched", "not_covered", "off"]
    detail: str = ""
