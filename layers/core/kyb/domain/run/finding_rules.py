"""The policy's `[[findings]]` rules, which give some adverse findings an outcome or risk of their own."""

from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from kyb.domain.run.finding import Category, FindingTraits, Stage
from kyb.domain.value import Value

DAYS_IN_YEAR = 365.25

_OneOrMany = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)


class FindingConditions(Value):
    """A finding must meet all that are given."""

    model_config = ConfigDict(extra="forbid")

    category: Annotated[tuple[Category, ...], _OneOrMany, Field(min_length=1)] | None = None
    stage: Annotated[tuple[Stage, ...], _OneOrMany, Field(min_length=1)] | None = None
    older_than_years: float | None = Field(default=None, gt=0)
    maybe_namesake: bool | None = None

    def fit(self, finding: FindingTraits) -> bool:
        if self.category and finding.category not in self.category:
            return False
        if self.stage and finding.stage not in self.stage:
            return False
        if self.maybe_namesake not in (None, finding.maybe_namesake):
            return False
        if self.older_than_years is None:
            return True
        # News with no date may be today's.
        age_days = (finding.found_on - (finding.last_dated or finding.found_on)).days
        return age_days > self.older_than_years * DAYS_IN_YEAR
