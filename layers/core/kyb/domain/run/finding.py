"""A piece of bad news: one story, however many sources tell it."""

from datetime import date as Day  # noqa: N812
from typing import Literal, get_args

from kyb.domain.value import Value

Category = Literal[
    "terrorism",
    "sanctions",
    "laundering",
    "corruption",
    "tax",
    "fraud",
    "market_abuse",
    "competition",
    "environment",
    "labour_rights",
    "safety",
    "privacy",
    "consumer",
    "insolvency",
    "crime",
    "regulatory",
    "lawsuit",
    "other",
]
Activity = Literal["restricted_activity", "undeclared_activity"]
"""What a company's own website can show."""
Stage = Literal["alleged", "investigated", "charged", "decided"]

CATEGORIES: tuple[Category, ...] = get_args(Category)
"""A story that fits several takes the first."""
STAGES: tuple[Stage, ...] = get_args(Stage)
"""From the earliest to the furthest."""


class FindingTraits(Value):
    """What a policy can act on."""

    id: str
    category: Category | Activity
    stage: Stage
    date: str | None = None
    """`2024`, `2024-03` or `2024-03-12`: the date that a quote gives, or else of the first publication."""
    last_dated: Day | None = None
    """The latest day that any source gives or was published on. None if a source has no date at all."""
    found_on: Day
    """The day of the run, against which its age is judged."""
    maybe_namesake: bool = False

    @property
    def year(self) -> str | None:
        return self.date[:4] if self.date else None


class FindingSource(Value):
    url: str
    title: str | None = None
    quote: str
    further_quotes: tuple[str, ...] = ()
    """What else the same page says of this story."""
    sums: tuple[str, ...] = ()
    """The sums of money in those quotes, as plain numbers."""
    published_on: Day | None = None

    @property
    def quotes(self) -> tuple[str, ...]:
        return self.quote, *self.further_quotes


class Finding(FindingTraits):
    quote: str
    """That of its first source."""
    sources: tuple[FindingSource, ...]
    dismissed: bool = False
    """An analyst had dismissed it for this customer before the run ended."""

    @property
    def traits(self) -> FindingTraits:
        return FindingTraits(**self.model_dump(include=set(FindingTraits.model_fields)))
