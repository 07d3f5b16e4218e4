"""What a list of customers or of cases can be narrowed to."""

from datetime import date
from functools import cached_property
from typing import Literal

from kyb.domain.actor import Actor
from kyb.domain.book.name_search import as_typed, handle, handles, mentions, search_words
from kyb.domain.customer.summary import Case, CaseState, CustomerStatus, CustomerSummary, Named
from kyb.domain.run.monitoring_policy import RatingLevel
from kyb.domain.run.policy import Outcome, Risk
from kyb.domain.run.request import Jurisdiction, OptionalLine, World
from kyb.domain.run.result import Cause
from kyb.domain.value import Value


class WorldFilter(Value):
    demo: Literal["hide", "show", "only"] = "hide"

    @property
    def worlds(self) -> tuple[World, ...]:
        if self.demo == "show":
            return ("real", "demo")
        return ("demo",) if self.demo == "only" else ("real",)


class _SearchFilter(WorldFilter):
    search: OptionalLine = None
    country: Jurisdiction | None = None

    @cached_property
    def _readings(self) -> list[list[str]]:
        return [wanted for text in as_typed([self.search or ""]) if (wanted := search_words(text))]

    @cached_property
    def _handle(self) -> str:
        return handle(self.search or "")

    def fits_country(self, row: Named) -> bool:
        return self.country in (None, row.country, row.country.partition("-")[0])

    def is_sought(self, row: Named, *ids: str) -> bool:
        """An id counts only when it is given whole."""
        if self.search is None or self.search in (row.customer_id, row.reference, *ids):
            return True
        names = as_typed((row.name, *row.other_names, row.number or ""))
        if any(mentions(name, wanted) for name in names for wanted in self._readings):
            return True
        return any(mentions(own, [self._handle]) for own in handles(row.reference, row.country, row.number))


class CustomerFilter(_SearchFilter):
    status: CustomerStatus | None = None
    person: OptionalLine = None
    rating: RatingLevel | None = None
    review_from: date | None = None
    review_to: date | None = None
    """The first and the last day on which the next review may be due."""

    def admits(self, customer: CustomerSummary) -> bool:
        """`customer` has its dates, under the policy in force."""
        if self.person and not self.is_sought(customer):
            return False
        return (
            customer.world in self.worlds
            and self.status in (None, customer.status)
            and self.rating in (None, customer.rating.level if customer.status != "erased" else None)
            and self.fits_country(customer)
            and self._fits_review(customer.next_review_on)
        )

    def _fits_review(self, due_on: date | None) -> bool:
        if due_on is None:
            return not (self.review_from or self.review_to)
        return (self.review_from or date.min) <= due_on <= (self.review_to or date.max)


class CaseFilter(_SearchFilter):
    state: CaseState | Literal["all"] | None = None
    """By default, every state but `closed`."""
    risk: Risk | None = None
    outcome: Outcome | None = None
    cause: Cause | None = None
    reason: OptionalLine = None
    assignee: OptionalLine = None
    """An id or a name, `me`, or `none`."""
    opened_from: date | None = None
    opened_to: date | None = None
    has_proposal: bool | None = None
    ready: bool | None = None
    """Nothing is left open in it."""

    @property
    def shelves(self) -> tuple[str, ...]:
        if self.state == "all":
            return ("open", "closed")
        return ("closed",) if self.state == "closed" else ("open",)

    def admits(self, case: Case, asker: Actor) -> bool:
        return (
            case.world in self.worlds
            and self.state in (None, "all", case.state)
            and self.risk in (None, case.risk)
            and self.outcome in (None, case.outcome)
            and self.fits_country(case)
            and self.cause in (None, case.cause)
            and self.reason in (None, *case.reasons)
            and self.has_proposal in (None, bool(case.proposals))
            and self.ready in (None, case.ready)
            and (self.opened_from or date.min) <= case.opened_at.date() <= (self.opened_to or date.max)
            and self._fits_assignee(case, asker)
            and self.is_sought(case, case.case_id, *case.run_ids, *case.reasons)
        )

    def _fits_assignee(self, case: Case, asker: Actor) -> bool:
        if self.assignee == "none":
            return case.assignee is None
        if self.assignee == "me":
            return case.is_assigned_to(asker)
        return self.assignee is None or self.assignee in (case.assignee, case.assignee_name)
