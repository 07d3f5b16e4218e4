"""One source's telling of a piece of bad news, and whether another tells the same story."""

from decimal import Decimal
from typing import NamedTuple, Self

from kyb.domain.run.finding import STAGES, Category, FindingSource, Stage
from kyb.research.figures import stated_date
from kyb.research.reading import content, read
from kyb.research.subject import Subject
from kyb.research.text import plain

NEWS_CYCLE_DAYS = 60
ROUNDING = Decimal("0.05")
"""One outlet's £2.9m is another's "nearly £3m"."""
_VAGUE: tuple[Category, ...] = ("crime", "regulatory", "lawsuit", "other")


class Passage(NamedTuple):
    source: FindingSource
    category: Category
    stage: Stage
    stated_date: str | None
    content: frozenset[str]
    maybe_namesake: bool = False

    @classmethod
    def of(cls, source: FindingSource, subject: Subject, *, maybe_namesake: bool = False) -> Self:
        words = subject.unnamed(plain(source.quote))
        reading = read(words)
        return cls(
            source=source,
            category=reading.category,
            stage=reading.stage,
            stated_date=stated_date(words),
            content=frozenset(content(words) - {f"#{stage}" for stage in STAGES}),
            maybe_namesake=maybe_namesake,
        )

    @property
    def amounts(self) -> set[Decimal]:
        return set(map(Decimal, self.source.sums))

    def contradicts(self, other: Self) -> bool:
        """Whether they give different dates, or different sums on different pages."""
        dates = sorted(filter(None, (self.stated_date, other.stated_date)))
        if len(dates) == 2 and not dates[1].startswith(dates[0]):
            return True
        both_give_sums = bool(self.amounts and other.amounts)
        return both_give_sums and not self.shares_a_sum(other) and self.source.url != other.source.url

    def is_like(self, other: Self) -> bool:
        if self.source.quote == other.source.quote:
            return True
        is_vague = self.category in _VAGUE or other.category in _VAGUE
        fits_category = self.category == other.category or is_vague
        shared = len(self.content & other.content)
        if self.shares_a_sum(other):
            return fits_category or shared > 1
        if not (fits_category and self.is_of_a_time_with(other)):
            return False
        if self.source.url == other.source.url:
            return True
        # A named category already says much of what two passages have in common.
        needed_share = 1 / 2 if is_vague else 1 / 4
        return shared > 0 and shared >= needed_share * min(len(self.content), len(other.content))

    def shares_a_sum(self, other: Self) -> bool:
        return any(
            abs(one - two) <= ROUNDING * max(one, two) for one in self.amounts for two in other.amounts
        )

    def is_of_a_time_with(self, other: Self) -> bool:
        one, two = self.source.published_on, other.source.published_on
        return not (one and two) or abs((one - two).days) <= NEWS_CYCLE_DAYS
