"""The tables of the policy file that govern ratings and monitoring."""

import calendar
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from kyb.domain.run.request import Business
from kyb.domain.value import Value

RatingLevel = Literal["low", "medium", "high"]
"""From the lowest up."""
Points = Annotated[int, Field(ge=0)]
Months = Annotated[int, Field(ge=0, le=1200)]
CodePrefixes = tuple[Annotated[str, Field(pattern=r"^\d+$")], ...]


class _PolicyTable(Value):
    model_config = ConfigDict(extra="forbid")


class MonitoringRules(_PolicyTable):
    recheck_days: int = Field(ge=0, le=36_500)
    quota_share: float = Field(gt=0, le=1)
    mass_change_share: float = Field(gt=0, le=1)
    mass_change_least: int = Field(ge=1)
    silence_least: int = Field(ge=1)
    outage_days: int = Field(ge=0, le=365)
    runs_at_once: int = Field(ge=1, le=200)


class ReviewRules(_PolicyTable):
    high: Months
    medium: Months
    low: Months
    grace_days: int = Field(ge=0)

    def due_on(self, level: RatingLevel, reviewed_on: date, review_by: date | None = None) -> date:
        years, month = divmod(reviewed_on.month - 1 + getattr(self, level), 12)
        year, month = reviewed_on.year + years, month + 1
        due_on = date(year, month, min(reviewed_on.day, calendar.monthrange(year, month)[1]))
        return min(due_on, review_by or due_on)

    def is_overdue(self, since: date, today: date) -> bool:
        """`since` is when it fell due or, if it has been run, when it came to wait for a person."""
        return (today - since).days > self.grace_days


class RiskyIndustry(_PolicyTable):
    """Each scheme lists the first digits of the industry's codes."""

    points: Points = 0
    restricted: bool = False
    """A customer in it goes to a person, whatever its rating."""
    words: tuple[Annotated[str, Field(pattern=r"\w")], ...] = ()
    """Words or phrases that show it in a customer's own description, as `has_phrase` finds them."""
    mcc: CodePrefixes = ()
    nace: CodePrefixes = ()
    uk_sic: CodePrefixes = ()
    cnae: CodePrefixes = ()
    us_sic: CodePrefixes = ()


class FactorPoints(_PolicyTable):
    young_company: Points
    owner_abroad: Points
    many_layers: Points
    nominee_or_trust: Points
    high_volume: Points


class OwnFactor(_PolicyTable):
    """A firm's own factor, which tests one field of the request."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    field: str
    one_of: tuple[str | bool, ...] = ()
    at_least: float | None = None
    points: Points

    @model_validator(mode="after")
    def _can_apply(self) -> Self:
        top, _, rest = self.field.partition(".")
        if not (rest and top == "metadata") and not (top == "business" and rest in Business.model_fields):
            raise ValueError(
                f"`field` must be metadata.NAME, or business. and one of {', '.join(Business.model_fields)}"
            )
        if bool(self.one_of) == (self.at_least is not None):
            raise ValueError("give either `one_of` or `at_least`")
        return self


class RatingRules(_PolicyTable):
    medium: int = Field(ge=1)
    high: int
    young_days: int = Field(ge=0)
    many_layers: int = Field(ge=1)
    high_volume: dict[str, float]
    """The monthly volume that counts as high, by currency."""
    factors: FactorPoints
    own_factors: tuple[OwnFactor, ...] = ()
    reasons: dict[str, Points]
    industries: dict[str, RiskyIndustry]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.high < self.medium:
            raise ValueError("`high` must not be below `medium`")
        return self

    def level(self, points: int) -> RatingLevel:
        if points >= self.high:
            return "high"
        return "medium" if points >= self.medium else "low"
