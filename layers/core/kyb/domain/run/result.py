"""A run, from its acceptance to its result."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from kyb.domain.customer.verification import Verification
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Candidate, Company
from kyb.domain.run.country_risk import CountryLists, CountryRisk
from kyb.domain.run.ownership import Ownership
from kyb.domain.run.party import Officer
from kyb.domain.run.policy import Assessment, Outcome, Risk
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Checked, Coverage, Reason, Report
from kyb.domain.run.request import Request
from kyb.domain.run.research import Research
from kyb.domain.run.screening import Screening
from kyb.domain.value import Value, is_none

RunStatus = Literal["queued", "running", "completed", "needs_input", "failed"]
Cause = Literal[
    "request", "list_change", "recheck", "periodic_review", "policy_change", "answer", "document", "import"
]


class Registration(Value):
    """As much of a company as tells it from another."""

    name: str
    country: str
    number: str | None = None
    other_names: tuple[str, ...] = ()
    born: str | None = Field(None, exclude_if=is_none)
    """A sole trader's birth date, which tells them from a namesake."""

    @classmethod
    def of(cls, company: Company | None) -> "Registration | None":
        return cls(**company.model_dump(include=set(cls.model_fields))) if company else None

    @property
    def title(self) -> str:
        return (
            f"{self.name} ({self.country} {self.number})" if self.number else f"{self.name} ({self.country})"
        )


class Run(Value):
    run_id: str
    request: Request
    created_at: datetime
    customer_id: str | None = None
    """None until the company has been looked for, unless whoever started the run knew it."""
    cause: Cause = "request"
    quota_share: float = 1
    """How full a source's rate limit may be for this run to call it."""
    requested_by: str | None = None
    requested_by_name: str | None = None
    previous_run_id: str | None = None
    chosen: Company | None = None
    """The candidate that an analyst picked in the previous run."""
    corrects: str | None = None
    """The customer of the mistaken choice before this one."""
    verification: Verification | None = None
    """The customer's standing verification. It counts only if it covers the request's people."""
    reference_holder: str | None = None
    """The other customer to whom the request's reference belongs."""


class Setup(Value):
    """What a run may use, recorded by its first step so that all later steps agree."""

    sources: tuple[str, ...]
    """Enabled, and holding a key where they need one."""
    lists: tuple[str, ...]
    model: str | None
    """None when the checklist researcher takes the model's seat."""
    model_provider: str = "openai"
    max_tool_hops: int
    owner_threshold_pct: float
    opencorporates_max_results: int = 10
    """Part of a search's address, which a replay must repeat."""
    reads_parents_officers: bool = False
    """False in runs that never asked for them, so that a replay does not ask either."""
    searches_disqualified: bool = False
    """Likewise."""
    country_lists: CountryLists | Missing | None = None
    code_version: str


class Identity(Value):
    """Which company the request names, with the `registration` and `name` checks."""

    company: Company | None = None
    candidates: tuple[Candidate, ...] = ()
    checks: tuple[Checked, ...] = ()


class Facts(Value):
    """The hard facts. Frozen before the researcher starts, who can only add to the reasons."""

    company: Company | None = None
    candidates: tuple[Candidate, ...] = ()
    officers: tuple[Officer, ...] = ()
    report: Report = Report.model_construct()
    ownership: Ownership = Ownership.model_construct()
    screening: Screening = Screening.model_construct()
    country_risk: CountryRisk | None = None
    reasons: tuple[Reason, ...] = ()

    @property
    def can_be_researched(self) -> bool:
        """With no register's record, the request's names serve, unless the run must be made again anyway."""
        has_failed = any(reason.code == Code.run_failed for reason in self.reasons)
        return self.company is not None or not (self.candidates or has_failed)


class Change(Value):
    """A fact that differs from the customer's last completed run."""

    fact: str
    before: str | None
    after: str | None


class Result(Value):
    format: Literal[1] = 1
    run_id: str
    customer_id: str | None = None
    cause: Cause = "request"
    previous_run_id: str | None = None
    created_at: datetime
    finished_at: datetime | None = None
    request: Request
    status: RunStatus
    stage: str | None = None
    """What an unfinished run is doing."""
    waiting_for: str | None = Field(None, exclude_if=lambda source: source is None)
    """The source, or `model`, whose rate limit has held an unfinished run back in the last half minute."""
    company: Company | None = None
    candidates: tuple[Candidate, ...] = ()
    officers: tuple[Officer, ...] = ()
    report: Report = Report.model_construct()
    coverage: tuple[Coverage, ...] = ()
    ownership: Ownership = Ownership.model_construct()
    screening: Screening = Screening.model_construct()
    country_risk: CountryRisk | None = None
    research: Research = Research.model_construct()
    assessment: Assessment = Assessment.model_construct()
    compared_with: str | None = None
    """The run that `changes` are measured against."""
    changes: tuple[Change, ...] = ()
    code_version: str | None = None


class RunSummary(Value):
    """One line of the queue."""

    run_id: str
    created_at: datetime
    name: str
    country: str
    number: str | None = None
    reference: str | None = None
    status: RunStatus
    outcome: Outcome | None = None
    risk: Risk = "unknown"
    review_required: bool = True
    reasons: tuple[str, ...] = ()
    """Codes, worst first."""
    decision: str | None = None
    next_run_id: str | None = None
