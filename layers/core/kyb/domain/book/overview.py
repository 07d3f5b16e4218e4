"""The management figures. docs/review.md defines each of them."""

from datetime import date, datetime, timedelta
from typing import Literal, Self

from pydantic import Field, model_validator

from kyb.domain.book.filters import WorldFilter
from kyb.domain.run.request import World
from kyb.domain.run.screening import ListVersion
from kyb.domain.value import Value

TrendUnit = Literal["day", "month", "year"]

# Each band ends just short of its length.
_DAYS = {
    "1_to_2_days": timedelta(days=3),
    "3_to_7_days": timedelta(days=8),
    "8_to_30_days": timedelta(days=31),
    "over_30_days": timedelta.max,
}
AGES = {"under_1_day": timedelta(days=1), **_DAYS}
DECISION_TIMES = {"under_1_hour": timedelta(hours=1), "1_to_23_hours": timedelta(days=1), **_DAYS}


def band_of(length: timedelta, bands: dict[str, timedelta]) -> str:
    return next(band for band, end in bands.items() if length < end)


class OverviewQuery(WorldFilter):
    first_day: date | None = Field(None, alias="from")
    last_day: date | None = Field(None, alias="to")
    """Days in UTC, both included."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValueError("the period ends before it starts")
        return self


class BookFigures(Value):
    total: int
    by_status: dict[str, int]
    current: int
    """Applicants, and active and restricted customers. The rest of these figures count only them."""
    by_rating: dict[str, int]
    by_country: dict[str, int]
    overdue_reviews: int


class OpenCaseFigures(Value):
    total: int
    by_state: dict[str, int]
    by_age: dict[str, int]
    by_reason: dict[str, int]
    """A case counts under each of its reasons."""
    oldest_opened_at: datetime | None
    held: int
    """Those that monitoring has not opened yet, which are not in the total."""


class BookScreened(Value):
    at: datetime
    pass_id: str
    customers: int
    parties: int
    lists: tuple[ListVersion, ...]


class NewCustomerFigures(Value):
    total: int
    needed_no_human: int
    """Their first run opened no case."""
    no_human_share: float | None
    """From 0 to 1."""


class CaseFigures(Value):
    opened: int
    approved: int
    rejected: int
    closed_undecided: int
    """By a later run, or by the end of the relationship."""


class DecisionTimes(Value):
    """From a case's opening to the approval or rejection that closed it."""

    median_s: float | None
    p90_s: float | None
    by_length: dict[str, int]


class HitCounts(Value):
    raised: int = 0
    cleared: int = 0
    withdrawn: int = 0
    """Clearances that were taken back."""


class HitFigures(HitCounts):
    by_topic: dict[str, HitCounts]


class TrendPoint(Value):
    start: date
    needed_no_human: int = 0
    needed_a_person: int = 0
    cases_opened: int = 0
    cases_closed: int = 0
    hits_raised: int = 0
    hits_cleared: int = 0


class Overview(Value):
    """`customers`, `open_cases` and `last_screened` are as they stand now. The rest is of the period."""

    at: datetime
    worlds: tuple[World, ...]
    customers: BookFigures
    open_cases: OpenCaseFigures
    last_screened: BookScreened | None
    """Monitoring's newest pass over the whole book. It screens no invented customer."""
    first_day: date
    last_day: date
    new_customers: NewCustomerFigures
    cases: CaseFigures
    time_to_decision: DecisionTimes
    hits: HitFigures
    trend_unit: TrendUnit
    trend: tuple[TrendPoint, ...]
