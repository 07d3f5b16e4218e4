"""An analyst's word that a finding needs no more review for one customer, and how far that word reaches."""

from collections.abc import Iterable
from datetime import date as Day  # noqa: N812
from typing import Self

from kyb.domain.customer.review import Justification, NewAct, SecondPerson, Signed
from kyb.domain.run.finding import STAGES, Finding, FindingSource, FindingTraits
from kyb.domain.value import Value, digest


class Telling(Value):
    """One source of a finding, with digests in place of its text."""

    page: str
    quotes: tuple[str, ...]
    sums: tuple[str, ...] = ()
    published_on: Day | None = None

    @classmethod
    def of(cls, source: FindingSource) -> Self:
        return cls(
            page=digest(source.url)[:12],
            quotes=tuple(digest(quote.split())[:12] for quote in source.quotes),
            sums=source.sums,
            published_on=source.published_on,
        )

    def repeats(self, other: Self) -> bool:
        return set(self.quotes) <= set(other.quotes)

    def echoes(self, other: Self) -> bool:
        """In the same words, or with the same sums of money."""
        return self.repeats(other) or (bool(self.sums) and set(self.sums) <= set(other.sums))


class SeenFinding(FindingTraits):
    """What a customer keeps of a finding, to know it again."""

    tellings: tuple[Telling, ...]

    @classmethod
    def of(cls, finding: Finding) -> Self:
        return cls(**dict(finding.traits), tellings=tuple(map(Telling.of, finding.sources)))

    @property
    def title(self) -> str:
        topics = filter(None, (self.category.replace("_", " "), self.year))
        return f"the finding ({', '.join(topics)})"

    def covers(self, finding: "SeenFinding", seen_on: Day) -> bool:
        """Whether the finding holds nothing that would have been news to whoever saw this one."""
        if self.maybe_namesake and not finding.maybe_namesake:
            return False
        unseen = [telling for telling in finding.tellings if not self._saw(telling)]
        if not unseen:
            return True
        shares_a_source = len(unseen) < len(finding.tellings)
        return self._has_the_traits_of(finding) and all(
            self._is_retelling(telling, shares_a_source, seen_on) for telling in unseen
        )

    def _saw(self, telling: Telling) -> bool:
        return any(telling.page == seen.page and telling.repeats(seen) for seen in self.tellings)

    def _has_the_traits_of(self, finding: "SeenFinding") -> bool:
        goes_further = STAGES.index(finding.stage) > STAGES.index(self.stage)
        is_of_another_year = finding.year not in (None, self.year)
        return finding.category == self.category and not goes_further and not is_of_another_year

    def _is_retelling(self, telling: Telling, shares_a_source: bool, seen_on: Day) -> bool:
        if telling.published_on and telling.published_on > seen_on:
            return False
        if telling.published_on and shares_a_source:
            return True
        return any(telling.echoes(seen) for seen in self.tellings)


class NewDismissal(NewAct):
    finding_id: str
    reason: Justification


class Dismissal(SecondPerson, Signed):
    finding_id: str
    reason: str
    seen: SeenFinding

    def covers(self, finding: SeenFinding) -> bool:
        return self.seen.covers(finding, self.at.date())


class Reinstatement(Signed):
    """It takes back every dismissal that covers the finding."""

    finding_id: str
    reason: str
    seen: SeenFinding


def dismissal_of(finding: SeenFinding | None, dismissals: Iterable[Dismissal]) -> Dismissal | None:
    return next((dismissal for dismissal in dismissals if finding and dismissal.covers(finding)), None)
