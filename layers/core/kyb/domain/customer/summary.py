"""What the lists show of a customer and of its case."""

from datetime import date, datetime
from typing import Literal, Self

from kyb.domain.actor import Actor
from kyb.domain.customer.concerns import ConcernState, Ending
from kyb.domain.customer.review import Proposal
from kyb.domain.run.policy import Outcome, Policy, Risk
from kyb.domain.run.rating import Rating
from kyb.domain.run.request import World
from kyb.domain.run.result import Cause, Registration
from kyb.domain.value import LazyModel, Value, now

CustomerStatus = Literal["applicant", "active", "restricted", "rejected", "closed", "erased"]
CURRENT_STATUSES = ("applicant", "active", "restricted")
CaseState = Literal["open", "waiting", "escalated", "closed"]


class Named(LazyModel):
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

    @property
    def subject(self) -> Registration:
        return Registration(
            name=self.name, country=self.country, number=self.number, other_names=self.other_names
        )


class CaseConcern(Value):
    id: str
    code: str
    about: str | None = None
    state: ConcernState
    message: str
    ending: Ending | None = None


class Case(Named):
    case_id: str
    state: CaseState = "open"
    cause: Cause
    outcome: Outcome = "clear"
    """That of its worst open concern. A `clear` case only waits for a person to accept the customer."""
    risk: Risk = "low"
    reasons: tuple[str, ...] = ()
    """The codes of its open concerns, worst first. A closed case keeps those that it last had."""
    concerns: tuple[CaseConcern, ...] = ()
    """The open ones, worst first, and then those that ended in this case. The customer has them in full."""
    ready: bool = False
    """Nothing is left open."""
    run_ids: tuple[str, ...] = ()
    assignee: str | None = None
    assignee_name: str | None = None
    opened_at: datetime
    closed_at: datetime | None = None
    closed_as: str | None = None
    """`approved`, `rejected`, `closed` with the relationship, `checked` and clear, or `lapsed`."""
    waiting_until: datetime | None = None
    """When the link of a `waiting` case expires."""
    review_since: date | None = None
    """When a periodic review joined it."""
    was_high_risk: bool = False
    """At any time, by a concern or by the rating."""

    @property
    def has_link_expired(self) -> bool:
        return self.waiting_until is not None and self.waiting_until <= now()

    def is_assigned_to(self, actor: Actor) -> bool:
        """A colleague assigns a case by the name that they know, and its taker by their own id."""
        return self.assignee is not None and self.assignee.casefold() in (
            actor.id.casefold(),
            actor.name.casefold(),
        )


class CustomerSummary(Named):
    status: CustomerStatus = "applicant"
    rating: Rating = Rating.model_construct()
    reviewed_on: date | None = None
    """The day of its first run, or of its last periodic review."""
    review_by: date | None = None
    """The next review's day as it was imported. No policy makes it later."""
    next_review_on: date | None = None
    held_since: datetime | None = None
    """Monitoring has found reasons for a case, and has not opened it yet."""
    ended_on: date | None = None
    """When it was closed or rejected."""
    retain_until: date | None = None
    on_hold: bool = False
    """Under a legal hold."""
    open_case_id: str | None = None
    created_at: datetime | None = None

    def under(self, policy: Policy) -> Self:
        """These dates are never stored, so that a change of policy reaches every customer."""
        dated = self.model_copy()
        if self.ended_on:
            dated.retain_until = policy.retention.until(self.ended_on)
        if self.reviewed_on and self.is_current:
            dated.next_review_on = policy.reviews.due_on(self.rating.level, self.reviewed_on, self.review_by)
        return dated

    @property
    def is_current(self) -> bool:
        return self.status in CURRENT_STATUSES

    @property
    def is_watched(self) -> bool:
        return self.is_current and self.world == "real"

    def summary(self) -> "CustomerSummary":
        return CustomerSummary(**{field: getattr(self, field) for field in CustomerSummary.model_fields})
