"""What monitoring keeps of a customer, and when the customer is due. Nothing here reads a clock."""

from datetime import date, datetime, timedelta
from typing import Literal

from kyb.domain.customer.reading import watched_party
from kyb.domain.customer.reassessment import Grounds
from kyb.domain.customer.state import Customer
from kyb.domain.run.monitoring_policy import RatingLevel, ReviewRules
from kyb.domain.run.party import Party
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.value import Value

HoldKind = Literal["outage", "silence", "change"]
"""A source did not answer, or answered with less than before, or says something new."""
# Short of a day, so that a daily pass that starts a little early still tries again.
FIRST_RETRY = timedelta(hours=12)
CATCH_UP_DAYS = 30
"""The reviews that were overdue when they were imported are spread over this many days."""


class HeldCase(Value):
    """A case that has not been opened yet, because it may be one of very many with a single cause."""

    customer_id: str
    country: str
    kind: HoldKind
    since: datetime

    @classmethod
    def of(cls, customer: Customer) -> "HeldCase | None":
        if customer.held_since is None:
            return None
        codes = [concern.kind for concern in customer.unresolved]
        kind: HoldKind = "silence"
        if any(code.nature != "unknown" and not code.has(Trait.SILENCE) for code in codes):
            kind = "change"
        elif any(code.has(Trait.PASSING) for code in codes):
            kind = "outage"
        return cls(
            customer_id=customer.customer_id, country=customer.country, kind=kind, since=customer.held_since
        )


class Watch(Value):
    """As much of a customer as a pass over the whole book needs."""

    customer_id: str
    country: str
    written_at: datetime
    run_id: str
    checked_at: datetime
    """When that run, the latest, started."""
    parties: tuple[Party, ...] = ()
    has_unwatched_names: bool = False
    """No pass screens those, so a list's change calls for a recheck."""
    lists: dict[str, str] = {}
    """The version of each list against which that run screened every one of these parties."""
    known_hits: tuple[str, ...] = ()
    """The clearance basis of each hit that is before a person, or has been."""
    open_hits: tuple[tuple[str, str], ...] = ()
    """The list and entry of each, and of each true match. A delisting of any is news."""
    needs_input: bool = False
    """Nobody has said which company it is, so there is no record to read again."""
    unanswered_since: datetime | None = None
    read_again: bool = False
    """What its last recheck read was dismissed as a source's fault."""
    level: RatingLevel = "low"
    reviewed_on: date
    review_by: date | None = None
    imported_on: date | None = None
    review_open_since: date | None = None
    grounds: Grounds | None = None

    @classmethod
    def of(cls, customer: Customer, at: datetime, grounds: Grounds | None = None) -> "Watch":
        marks, case = customer.require_runs(), customer.open_case
        open_hits = [hit for concern in customer.unresolved for hit in concern.hits]
        known = {*marks.raised_hits, *(basis for hit in open_hits for basis in hit.bases)}
        known |= {clearance.basis for clearance in customer.clearances}
        told = {it.about for it in customer.concerns.values() if it.code == Code.true_match_delisted}
        entries = {(hit.list, hit.entry_id) for hit in open_hits}
        entries |= {(it.list, it.entry_id) for it in customer.own_true_matches if it.hit_id not in told}
        has_screened_all = all(watched.is_screened for watched in customer.watched.values())
        held = HeldCase.of(customer)
        return cls(
            customer_id=customer.customer_id,
            country=customer.country,
            written_at=at,
            run_id=marks.latest.run_id,
            checked_at=marks.latest.started_at,
            parties=(*customer.watched_parties, *map(watched_party, customer.document_names)),
            has_unwatched_names=customer.has_unwatched_names,
            lists=marks.lists if has_screened_all else {},
            known_hits=tuple(sorted(known)),
            open_hits=tuple(sorted(entries)),
            needs_input=marks.latest.status == "needs_input",
            unanswered_since=held.since if held and held.kind != "change" else marks.outage_since,
            read_again=marks.read_again,
            level=customer.rating.level,
            reviewed_on=customer.reviewed_on or marks.latest.started_at.date(),
            review_by=customer.review_by,
            imported_on=customer.imported.at.date() if customer.imported else None,
            review_open_since=case.review_since if case else None,
            grounds=grounds,
        )

    @property
    def party_count(self) -> int:
        return len({party.id for party in self.parties})

    def rated(self, level: RatingLevel) -> "Watch":
        return self if level == self.level else self.model_copy(update={"level": level})

    def review_due_on(self, rules: ReviewRules) -> date:
        return rules.due_on(self.level, self.reviewed_on, self.review_by)

    def next_recheck_on(self, recheck_days: int) -> date:
        """Each customer has a day of the cycle, by its id, so a book that came in at once is spread too."""
        checked_on = self.checked_at.date()
        if recheck_days == 0:
            return checked_on
        own_day = self._own_day(recheck_days)
        return checked_on + timedelta(days=(own_day - checked_on.toordinal()) % recheck_days or recheck_days)

    def is_due_for_recheck(self, recheck_days: int, at: datetime) -> bool:
        return self.read_again or self.next_recheck_on(recheck_days) <= at.date() or self.is_due_for_retry(at)

    def is_due_for_review(self, rules: ReviewRules, at: datetime) -> bool:
        due_on = self.review_due_on(rules)
        if self.imported_on and due_on < self.imported_on:
            due_on = self.imported_on + timedelta(days=1 + self._own_day(CATCH_UP_DAYS))
        if self.unanswered_since and self.checked_at.date() >= due_on:
            return self.is_due_for_retry(at)
        return due_on <= at.date()

    def review_waits_from(self, rules: ReviewRules) -> date:
        return self.review_open_since or self.review_due_on(rules)

    def is_review_overdue(self, rules: ReviewRules, today: date) -> bool:
        return rules.is_overdue(self.review_waits_from(rules), today)

    def _own_day(self, cycle_days: int) -> int:
        return int(self.customer_id.removeprefix("c-"), 16) % cycle_days

    def is_due_for_retry(self, at: datetime) -> bool:
        """After about 1, 2, 4 and 8 days, and so on."""
        if self.unanswered_since is None:
            return False
        return at - self.checked_at >= max(FIRST_RETRY, self.checked_at - self.unanswered_since - FIRST_RETRY)
