"""The counters that the overview is read from, and what one entry adds to them. None holds a name.

| Shelf | Place | Counts |
|---|---|---|
| `now` | A field, such as `status` | Customers or open cases, by that field's value |
| `reviews` | A day | Current customers last reviewed then, by rating and `review_by`, or `open` since then |
| `open` | A day | Open cases that were opened then |
| `opened` | A moment | The same, to the microsecond |
| `events` | A day | What happened, by kind |
| `lengths` | A day | Decisions, by the class of the time that they took |
| `length#CLASS` | A day, and microseconds | The same, exactly |
"""

import math
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from kyb.domain.book.overview import DECISION_TIMES, band_of
from kyb.domain.customer.acts.decisions import Decided
from kyb.domain.customer.acts.erasure import Erased
from kyb.domain.customer.acts.hits import Cleared, Withdrawn
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.state import Customer
from kyb.domain.identity.country import country_of
from kyb.domain.run.request import World
from kyb.domain.run.screening import Topic
from kyb.domain.value import Value

HitEvent = Literal["raised", "cleared", "withdrawn"]
_CLASSES_PER_DOUBLING = 8


class Mark(NamedTuple):
    """One more on a counter."""

    shelf: str
    place: str
    name: str = "all"


class Share(Value):
    """What a customer, or one of its entries, has put on the counters."""

    world: World = "real"
    marks: tuple[Mark, ...] = ()

    def change_to(self, other: "Share") -> dict[tuple[World, Mark], int]:
        change = Counter((other.world, mark) for mark in other.marks)
        change.subtract((self.world, mark) for mark in self.marks)
        return {counter: amount for counter, amount in change.items() if amount}


class HitHistory(Value):
    topics: dict[str, Topic] = {}
    waiting: tuple[str, ...] = ()
    cleared_bases: tuple[str, ...] = ()


class LedgerLine(Value):
    """What was last counted of a customer: enough to count its next entry without its past."""

    last_entry: int = 0
    standing: Share = Share.model_construct()
    was_checked: bool = False
    case_opened_at: datetime | None = None
    hits: HitHistory = HitHistory.model_construct()


def advance(line: LedgerLine, customer: Customer, entry: Entry) -> tuple[LedgerLine, Share]:
    """`customer` is as the entry left it. Gives the next line, and what happened."""
    if isinstance(entry, Erased):
        line = LedgerLine()
    day, case = str(entry.at.date()), customer.open_case
    hits, hit_events = _after(line.hits, entry)
    following = LedgerLine(
        last_entry=entry.number,
        standing=Share(world=customer.world, marks=tuple(_standing(customer))),
        was_checked=line.was_checked or isinstance(entry, RunEnded),
        case_opened_at=case.opened_at if case else None,
        hits=hits,
    )
    marks = [Mark("events", day, event) for event in hit_events]
    if following.was_checked and not line.was_checked:
        marks.append(Mark("events", day, "needed_a_person" if case else "needed_no_human"))
    if following.case_opened_at != line.case_opened_at:
        if line.case_opened_at:
            marks += _closing(line.case_opened_at, entry)
        if case:
            marks.append(Mark("events", day, "cases_opened"))
    return following, Share(world=customer.world, marks=tuple(marks))


def _standing(customer: Customer) -> Iterator[Mark]:
    yield Mark("now", "status", customer.status)
    if customer.held_since:
        yield Mark("now", "held")
    if customer.is_current:
        yield Mark("now", "level", customer.rating.level)
        yield Mark("now", "country", country_of(customer.country))
        if customer.open_case and customer.open_case.review_since:
            yield Mark("reviews", str(customer.open_case.review_since), "open")
        elif customer.reviewed_on:
            name = f"{customer.rating.level} {customer.review_by or ''}".strip()
            yield Mark("reviews", str(customer.reviewed_on), name)
    if case := customer.open_case:
        yield Mark("now", "state", case.state)
        yield from (Mark("now", "reason", code) for code in case.reasons)
        yield Mark("open", str(case.opened_at.date()))
        yield Mark("opened", case.opened_at.isoformat())


def _closing(opened_at: datetime, entry: Entry) -> Iterator[Mark]:
    """A later run, or the end of the relationship, can close a case too."""
    day = str(entry.at.date())
    yield Mark("events", day, "cases_closed")
    if isinstance(entry, Decided):
        length = max(entry.at - opened_at, timedelta())
        length_class = int(_CLASSES_PER_DOUBLING * math.log2(1 + length.total_seconds()))
        yield Mark("events", day, entry.decision)
        yield Mark("events", day, band_of(length, DECISION_TIMES))
        yield Mark("lengths", day, str(length_class))
        yield Mark(f"length#{length_class}", f"{day}#{length // timedelta.resolution}")


def _after(history: HitHistory, entry: Entry) -> tuple[HitHistory, list[str]]:
    """A hit is raised once, however many runs see it, and again only if it outgrows its clearance."""
    topics, waiting, cleared_bases = dict(history.topics), set(history.waiting), set(history.cleared_bases)
    events = []
    if isinstance(entry, RunEnded):
        waiting -= set(entry.delisted)
        for hit in entry.hits:
            topics[hit.hit_id] = hit.topic
            is_open = hit.status in ("confirmed", "potential") and cleared_bases.isdisjoint(hit.bases)
            if is_open and hit.hit_id not in waiting:
                waiting.add(hit.hit_id)
                events.append(f"{hit.topic}_raised")
    elif isinstance(entry, Cleared):
        cleared_bases.add(entry.basis)
        if entry.hit_id in waiting:
            waiting.remove(entry.hit_id)
            events.append(f"{topics[entry.hit_id]}_cleared")
    elif isinstance(entry, Withdrawn) and entry.hit_id in topics:
        cleared_bases.discard(entry.basis)
        waiting.add(entry.hit_id)
        events.append(f"{topics[entry.hit_id]}_withdrawn")
    following = HitHistory(
        topics=topics, waiting=(*sorted(waiting),), cleared_bases=(*sorted(cleared_bases),)
    )
    return following, events
