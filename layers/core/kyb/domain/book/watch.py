"""What monitoring keeps of a customer, and when the customer is due. Nothing here reads a clock."""

from datetime import date, datetime, timedelta
from itertools import takewhile
from typing import Literal

from kyb.domain.customer.case_rules import is_found
from kyb.domain.customer.run_record import OUTAGES
from kyb.domain.customer.state import Customer
from kyb.domain.customer.timeline import Released, RunEnded
from kyb.domain.run.monitoring_policy import RatingLevel, ReviewRules
from kyb.domain.run.party import Party
from kyb.domain.run.result import MONITORING_CAUSES
from kyb.domain.value import Value

HoldKind = Literal["outage", "silence", "change"]
"""A source did not answer, or answered with less than before, or says something new."""
# Short of a day, so that a daily pass that starts a little early still tries again.
FIRST_RETRY = timedelta(hours=12)


class Hold(Value):
    """A case that has not been opened yet, because it may be one of very many with a single cause."""

    customer_id: str
    country: str
    kind: HoldKind
    since: datetime

    @classmethod
    def of(cls, customer: Customer) -> "Hold | None":
        if customer.held_since is None:
            return None
        reasons = customer.unresolved
        kind: HoldKind = "silence"
        if any(is_found(reason) and reason.code != "no_director" for reason in reasons):
            kind = "change"
        elif any(reason.code in OUTAGES or reason.code == "sanctions_list_unavailable" for reason in reasons):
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
    lists: dict[str, str] = {}
    """The version of each list against which that run screened every one of these parties."""
    known_hits: tuple[str, ...] = ()
    """The clearance basis of each hit that is before a person, or has been."""
    open_hits: tuple[tuple[str, str], ...] = ()
    """Each one's list and entry."""
    needs_input: bool = False
    """Nobody has said which company it is, so there is no record to read again."""
    unanswered_since: datetime | None = None
    level: RatingLevel = "low"
    reviewed_on: date
    review_open_since: date | None = None

    @classmethod
    def of(cls, customer: Customer, at: datetime) -> "Watch":
        latest = _latest(customer)
        open_hits = [hit for reason in customer.unresolved for hit in reason.hits]
        raised = [*open_hits, *(hit for hit in latest.hits if hit.status != "discounted")]
        known = {basis for hit in raised for basis in hit.bases} | {it.basis for it in customer.clearances}
        # Only monitoring's own runs screen the parties that earlier runs saw.
        saw_earlier = latest.cause in MONITORING_CAUSES and latest.run_id == customer.run_ids[-1]
        screened_all = saw_earlier or set(customer.parties) <= set(latest.parties)
        return cls(
            customer_id=customer.customer_id,
            country=customer.country,
            written_at=at,
            run_id=latest.run_id,
            checked_at=latest.started_at,
            parties=customer.parties,
            lists={used.list: used.version for used in latest.lists if used.version and screened_all},
            known_hits=tuple(sorted(known)),
            open_hits=tuple(sorted({(hit.list, hit.entry_id) for hit in open_hits})),
            needs_input=latest.status == "needs_input",
            unanswered_since=_unanswered_since(customer),
            level=customer.rating.level,
            reviewed_on=customer.reviewed_on or latest.started_at.date(),
            review_open_since=review_open_since(customer),
        )

    def next_recheck_on(self, recheck_days: int) -> date:
        """Each customer has a day of the cycle, by its id, so a book that came in at once is spread too."""
        checked_on = self.checked_at.date()
        if recheck_days == 0:
            return checked_on
        own_day = int(self.customer_id.removeprefix("c-"), 16) % recheck_days
        return checked_on + timedelta(days=(own_day - checked_on.toordinal()) % recheck_days or recheck_days)

    def is_due_for_recheck(self, recheck_days: int, at: datetime) -> bool:
        return self.next_recheck_on(recheck_days) <= at.date() or self._is_due_for_retry(at)

    def is_due_for_review(self, rules: ReviewRules, at: datetime) -> bool:
        due_on = rules.due_on(self.level, self.reviewed_on)
        if self.unanswered_since and self.checked_at.date() >= due_on:
            return self._is_due_for_retry(at)
        return due_on <= at.date()

    def is_review_overdue(self, rules: ReviewRules, today: date) -> bool:
        return rules.is_overdue(self.level, self.reviewed_on, self.review_open_since, today)

    def _is_due_for_retry(self, at: datetime) -> bool:
        """After about 1, 2, 4 and 8 days, and so on."""
        if self.unanswered_since is None:
            return False
        return at - self.checked_at >= max(FIRST_RETRY, self.checked_at - self.unanswered_since - FIRST_RETRY)


def _latest(customer: Customer) -> RunEnded:
    return customer.runs[str(customer.latest_run_id)]


def _unanswered_since(customer: Customer) -> datetime | None:
    last = next(entry for entry in reversed(customer.timeline) if isinstance(entry, RunEnded | Released))
    if isinstance(last, Released) and last.dismissed:
        return _latest(customer).started_at
    if (hold := Hold.of(customer)) and hold.kind != "change":
        return hold.since
    failed = list(takewhile(lambda run: run.had_outage, reversed(customer.runs.values())))
    return failed[-1].started_at if failed else None


def review_open_since(customer: Customer) -> date | None:
    runs, case = customer.runs, customer.open_case
    joined = [runs[run_id] for run_id in case.run_ids] if case else []
    return min((run.at.date() for run in joined if run.cause == "periodic_review"), default=None)
