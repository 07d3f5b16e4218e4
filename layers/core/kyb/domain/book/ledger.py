"""A customer's line in the ledger: all that the overview counts of it, and no name.

Lines are stored as JSON arrays, so a new field goes last and has a default.
"""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Literal, NamedTuple

from kyb.domain.book.watch import review_open_since
from kyb.domain.customer.review import Verdict
from kyb.domain.customer.state import Case, CaseState, Customer, CustomerStatus
from kyb.domain.customer.timeline import Cleared, Decided, RunEnded, Withdrawn
from kyb.domain.identity.country import country_of
from kyb.domain.run.monitoring_policy import RatingLevel
from kyb.domain.run.screening import Topic

HitEvent = Literal["raised", "cleared", "withdrawn"]


class CaseMark(NamedTuple):
    opened_at: datetime
    state: CaseState
    closed_at: datetime | None
    decision: Verdict | None
    """The one that closed it. A later run, or the end of the relationship, can close a case too."""
    reasons: tuple[str, ...]
    """Only while it is open."""


class HitMark(NamedTuple):
    day: date
    event: HitEvent
    topic: Topic


class LedgerLine(NamedTuple):
    last_entry: int
    is_demo: bool
    status: CustomerStatus
    country: str
    level: RatingLevel
    first_checked_on: date | None
    """None once it is erased."""
    needed_person: bool
    """Its first run opened a case."""
    reviewed_on: date | None
    review_open_since: date | None
    is_held: bool
    cases: tuple[CaseMark, ...]
    hits: tuple[HitMark, ...]


def line_of(customer: Customer) -> LedgerLine:
    first_run = next(iter(customer.runs.values()), None)
    return LedgerLine(
        last_entry=customer.last_entry,
        is_demo=customer.is_demo,
        status=customer.status,
        country=country_of(customer.country),
        level=customer.rating.level,
        first_checked_on=first_run.at.date() if first_run else None,
        needed_person=bool(first_run and customer.cases and customer.cases[0].opened_at == first_run.at),
        reviewed_on=customer.reviewed_on,
        review_open_since=review_open_since(customer),
        is_held=customer.held_since is not None,
        cases=tuple(_case_mark(case, customer) for case in customer.cases),
        hits=tuple(_hit_marks(customer)),
    )


def _case_mark(case: Case, customer: Customer) -> CaseMark:
    if case.closed_at is None:
        return CaseMark(case.opened_at, case.state, None, None, case.reasons)
    closing = customer.timeline[case.last_entry - 1]
    decision = closing.decision if isinstance(closing, Decided) else None
    return CaseMark(case.opened_at, case.state, case.closed_at, decision, ())


def _hit_marks(customer: Customer) -> Iterator[HitMark]:
    """A hit is raised once, however many runs see it, and again only if it outgrows its clearance."""
    topics: dict[str, Topic] = {}
    waiting: set[str] = set()
    cleared_bases: set[str] = set()
    for entry in customer.timeline:
        day = entry.at.date()
        if isinstance(entry, RunEnded):
            waiting -= set(entry.delisted)
            for hit in entry.hits:
                topics[hit.hit_id] = hit.topic
                is_open = hit.status in ("confirmed", "potential") and cleared_bases.isdisjoint(hit.bases)
                if is_open and hit.hit_id not in waiting:
                    waiting.add(hit.hit_id)
                    yield HitMark(day, "raised", hit.topic)
        elif isinstance(entry, Cleared):
            cleared_bases.add(entry.basis)
            if entry.hit_id in waiting:
                waiting.remove(entry.hit_id)
                yield HitMark(day, "cleared", topics[entry.hit_id])
        elif isinstance(entry, Withdrawn) and entry.hit_id in topics:
            cleared_bases.discard(entry.basis)
            waiting.add(entry.hit_id)
            yield HitMark(day, "withdrawn", topics[entry.hit_id])
