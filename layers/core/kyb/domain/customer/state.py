"""A customer and its cases, as its timeline leaves them."""

from datetime import date, datetime
from typing import Any, Literal, Self

from pydantic import Field

from kyb.domain.actor import Actor
from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.dismissal import Dismissal
from kyb.domain.customer.review import Clearance, Decision
from kyb.domain.customer.run_record import CaseReason, Holders
from kyb.domain.customer.timeline import AnyEntry, Asked, Proposal, RunEnded
from kyb.domain.customer.verification import Verification
from kyb.domain.run.party import Party
from kyb.domain.run.policy import Outcome, Policy, Risk
from kyb.domain.run.rating import Rating
from kyb.domain.run.request import DeclaredParty
from kyb.domain.run.result import Cause, Registration
from kyb.domain.run.screening import ListVersion
from kyb.domain.value import Value

CustomerStatus = Literal["applicant", "active", "rejected", "closed", "erased"]
CURRENT_STATUSES = ("applicant", "active")
World = Literal["real", "demo"]
CaseState = Literal["open", "waiting", "escalated", "closed"]


class LastScreened(Value):
    """By a run, or by one of monitoring's passes."""

    at: datetime
    lists: tuple[ListVersion, ...]
    run_id: str | None = None
    pass_id: str | None = None


class Named(Value):
    """What a list shows of a customer beside each of its rows."""

    customer_id: str
    reference: str | None = None
    name: str = ""
    country: str = ""
    number: str | None = None
    other_names: tuple[str, ...] = ()
    """Every other name under which it was submitted, is registered or trades."""
    is_demo: bool = False
    latest_run_id: str | None = None
    last_entry: int = 0
    """The number of the timeline's newest entry."""
    proposals: tuple[Proposal, ...] = ()
    """Those that wait for a second person."""

    @property
    def world(self) -> World:
        return "demo" if self.is_demo else "real"

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Case(Named):
    case_id: str
    state: CaseState = "open"
    cause: Cause
    outcome: Outcome = "clear"
    """That of its worst reason. A `clear` case only waits for a person to accept the customer."""
    risk: Risk = "low"
    reasons: tuple[str, ...] = ()
    """Codes, worst first."""
    run_ids: tuple[str, ...] = ()
    assignee: str | None = None
    assignee_name: str | None = None
    opened_at: datetime
    closed_at: datetime | None = None
    waiting_until: datetime | None = None
    """When the link of a `waiting` case expires."""

    def is_assigned_to(self, actor: Actor) -> bool:
        """A colleague assigns a case by the name that they know, and its taker by their own id."""
        return self.assignee is not None and self.assignee.casefold() in (
            actor.id.casefold(),
            actor.name.casefold(),
        )


class CustomerSummary(Named):
    status: CustomerStatus = "applicant"
    rating: Rating = Rating()
    reviewed_on: date | None = None
    """The day of its first run, or of its last periodic review."""
    next_review_on: date | None = None
    held_since: datetime | None = None
    """Monitoring has found reasons for a case, and has not opened it yet."""
    ended_on: date | None = None
    """When it was closed or rejected."""
    retain_until: date | None = None
    on_hold: bool = False
    open_case_id: str | None = None
    created_at: datetime | None = None

    def under(self, policy: Policy) -> Self:
        """These dates are never stored, so that a change of policy reaches every customer."""
        reviewed_on = self.reviewed_on if self.is_current else None
        return self.but(
            retain_until=self.ended_on and policy.retention.until(self.ended_on),
            next_review_on=reviewed_on and policy.reviews.due_on(self.rating.level, reviewed_on),
        )

    @property
    def is_current(self) -> bool:
        return self.status in CURRENT_STATUSES


class Customer(CustomerSummary):
    company: Registration | None = None
    """None until a register has identified it."""
    people: tuple[DeclaredParty, ...] = ()
    trading_names: tuple[str, ...] = ()
    documents: tuple[Attachment, ...] = ()
    link: Asked | None = None
    """The one that waits for an answer. It may have expired."""
    verification: Verification | None = None
    lapse: str | None = None
    """Why the last verification no longer stands."""
    run_ids: tuple[str, ...] = ()
    cases: tuple[Case, ...] = ()
    """Oldest first. Only the last can be open."""
    unresolved: tuple[CaseReason, ...] = ()
    """The reasons that nobody has accepted and no run has resolved, worst first."""
    clearances: tuple[Clearance, ...] = ()
    dismissals: tuple[Dismissal, ...] = ()
    """Of both, those that stand."""
    rejection: Decision | None = None
    """Until it is overturned."""
    last_screened: LastScreened | None = None
    next_recheck_on: date | None = None
    """These two are given only when a customer is fetched."""
    timeline: tuple[AnyEntry, ...] = ()

    # What only the rules and monitoring read.
    parties: tuple[Party, ...] = Field((), exclude=True)
    accepted: frozenset[str] = Field(frozenset(), exclude=True)
    """The keys of the reasons that an approval saw."""
    accepted_owners: dict[str, Holders] = Field({}, exclude=True)
    declared_at: dict[str, datetime] = Field({}, exclude=True)
    """When the requests that gave `people` and `trading_names` were made."""
    latest_started_at: datetime | None = Field(None, exclude=True)

    @property
    def open_case(self) -> Case | None:
        return self.cases[-1] if self.open_case_id else None

    @property
    def is_escalated(self) -> bool:
        return self.open_case is not None and self.open_case.state == "escalated"

    @property
    def runs(self) -> dict[str, RunEnded]:
        return {entry.run_id: entry for entry in self.timeline if isinstance(entry, RunEnded)}

    @property
    def is_watched(self) -> bool:
        return self.is_current and not self.is_demo

    def summary(self) -> CustomerSummary:
        return CustomerSummary(**{field: getattr(self, field) for field in CustomerSummary.model_fields})


def case_id(customer_id: str, ordinal: int) -> str:
    return f"k-{customer_id.removeprefix('c-')}-{ordinal}"


def customer_of_case(case_id: str) -> str:
    return "c-" + case_id.removeprefix("k-").partition("-")[0]
