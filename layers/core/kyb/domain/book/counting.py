"""Adds the ledger's counters up to the overview. It reads by day, and more finely only where it must."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import cast, get_args

from kyb.domain.book.ledger import HitEvent
from kyb.domain.book.overview import (
    AGES,
    DECISION_TIMES,
    BookFigures,
    BookScreened,
    CaseFigures,
    DecisionTimes,
    HitCounts,
    HitFigures,
    NewCustomerFigures,
    OpenCaseFigures,
    Overview,
    OverviewQuery,
    TrendPoint,
    TrendUnit,
    band_of,
)
from kyb.domain.customer.summary import CustomerStatus
from kyb.domain.run.monitoring_policy import RatingLevel, ReviewRules
from kyb.domain.run.screening import Topic

MOST_TREND_POINTS = 36

Counters = dict[str, Counter[str]]
"""By place, and then by name."""
Read = Callable[[str, date | None, date | None], Counters]
"""Gives a shelf's counters that are above zero, from one day to another."""


def overview_of(
    read: Read, asked: OverviewQuery, at: datetime, reviews: ReviewRules, last_screened: BookScreened | None
) -> Overview:
    first = asked.first_day or date.min
    last = asked.last_day or max(at.date(), first)
    now = defaultdict(Counter, read("now", None, None))
    events = read("events", first, last)
    totals = _total(events.values())
    new = totals["needed_no_human"] + totals["needed_a_person"]
    points = {
        date.fromisoformat(day): point for day, counts in events.items() if (point := _trend_fields(counts))
    }
    # The trend leaves out the days before the first event, and those that are yet to come.
    trend_end = min(last, at.date())
    trend_start = min(points, default=trend_end)
    unit = _unit_for(trend_end - trend_start)
    return Overview(
        at=at,
        worlds=asked.worlds,
        customers=BookFigures(
            total=now["status"].total(),
            by_status={status: now["status"][status] for status in get_args(CustomerStatus)},
            current=now["level"].total(),
            by_rating={level: now["level"][level] for level in get_args(RatingLevel)},
            by_country=_largest_first(now["country"]),
            overdue_reviews=sum(_overdue(read("reviews", None, None), reviews, at.date())),
        ),
        open_cases=_open_cases(read, now, at),
        last_screened=last_screened,
        first_day=asked.first_day or trend_start,
        last_day=last,
        new_customers=NewCustomerFigures(
            total=new,
            needed_no_human=totals["needed_no_human"],
            no_human_share=totals["needed_no_human"] / new if new else None,
        ),
        cases=CaseFigures(
            opened=totals["cases_opened"],
            approved=totals["approve"],
            rejected=totals["reject"],
            closed_undecided=totals["cases_closed"] - totals["approve"] - totals["reject"],
        ),
        time_to_decision=_decision_times(read, first, last, totals),
        hits=_hit_figures(totals),
        trend_unit=unit,
        trend=tuple(_trend(points, trend_start, trend_end, unit)) if points else (),
    )


def _overdue(counters: Counters, reviews: ReviewRules, today: date) -> Iterator[int]:
    for place, counts in counters.items():
        day = date.fromisoformat(place)
        for name, count in counts.items():
            level, _, by = name.partition(" ")
            review_by = date.fromisoformat(by) if by else None
            since = day if name == "open" else reviews.due_on(cast(RatingLevel, level), day, review_by)
            if reviews.is_overdue(since, today):
                yield count


def _open_cases(read: Read, now: Counters, at: datetime) -> OpenCaseFigures:
    def openings(day: date) -> dict[datetime, int]:
        moments = read("opened", day, day)
        return {datetime.fromisoformat(moment): counts.total() for moment, counts in moments.items()}

    days = {date.fromisoformat(day): counts.total() for day, counts in read("open", None, None).items()}
    by_age = dict.fromkeys(AGES, 0)
    for day, count in days.items():
        start, end = (datetime.combine(day, edge, UTC) for edge in (time.min, time.max))
        is_in_one_band = band_of(at - start, AGES) == band_of(at - end, AGES)
        for opened_at, cases in ({start: count} if is_in_one_band else openings(day)).items():
            by_age[band_of(at - opened_at, AGES)] += cases
    return OpenCaseFigures(
        total=now["state"].total(),
        by_state={state: now["state"][state] for state in ("open", "waiting", "escalated")},
        by_age=by_age,
        by_reason=_largest_first(now["reason"]),
        oldest_opened_at=min(openings(min(days)), default=None) if days else None,
        held=now["held"].total(),
    )


def _decision_times(read: Read, first: date, last: date, events: Counter[str]) -> DecisionTimes:
    by_length = {band: events[band] for band in DECISION_TIMES}
    classes = _total(read("lengths", first, last).values())
    decisions = classes.total()
    if not decisions:
        return DecisionTimes(median_s=None, p90_s=None, by_length=by_length)
    ranks = ((decisions - 1) // 2, decisions // 2, math.ceil(decisions * 9 / 10) - 1)
    seconds: dict[int, float] = {}
    shorter = 0
    for length_class in sorted(classes, key=int):
        if wanted := [rank for rank in ranks if shorter <= rank < shorter + classes[length_class]]:
            lengths = sorted(_seconds(read(f"length#{length_class}", first, last)))
            # An erasure since the classes were read may have taken some away.
            lengths = lengths or [0.0]
            seconds |= {rank: lengths[min(rank - shorter, len(lengths) - 1)] for rank in wanted}
        shorter += classes[length_class]
    below_middle, above_middle, p90_s = (seconds[rank] for rank in ranks)
    return DecisionTimes(median_s=(below_middle + above_middle) / 2, p90_s=p90_s, by_length=by_length)


def _seconds(lengths: Counters) -> Iterator[float]:
    for place, counts in lengths.items():
        yield from [int(place.partition("#")[2]) / 1_000_000] * counts.total()


def _hit_figures(totals: Counter[str]) -> HitFigures:
    events, topics = get_args(HitEvent), get_args(Topic)
    return HitFigures(
        **{event: _hits(totals, event) for event in events},
        by_topic={
            topic: HitCounts(**{event: totals[f"{topic}_{event}"] for event in events}) for topic in topics
        },
    )


def _hits(events: Counter[str], event: str) -> int:
    return sum(events[f"{topic}_{event}"] for topic in get_args(Topic))


def _trend_fields(events: Counter[str]) -> Counter[str]:
    """Only those that are above zero."""
    hits = Counter(hits_raised=_hits(events, "raised"), hits_cleared=_hits(events, "cleared"))
    return hits + Counter({field: events[field] for field in TrendPoint.model_fields})


def _trend(
    days: Mapping[date, Counter[str]], first: date, last: date, unit: TrendUnit
) -> Iterator[TrendPoint]:
    points: dict[date, Counter[str]] = defaultdict(Counter)
    for day, counts in days.items():
        points[_start_of(day, unit)].update(counts)
    quiet = {_start_of(first + timedelta(days=days), unit) for days in range((last - first).days + 1)}
    for start in sorted({*points, *quiet}):
        yield TrendPoint(start=start, **points[start])


def _total(counters: Iterable[Counter[str]]) -> Counter[str]:
    total = Counter[str]()
    for counts in counters:
        total.update(counts)
    return total


def _largest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda counted: (-counted[1], counted[0])))


def _unit_for(span: timedelta) -> TrendUnit:
    if span.days < MOST_TREND_POINTS:
        return "day"
    return "month" if span.days < MOST_TREND_POINTS * 30 else "year"


def _start_of(day: date, unit: TrendUnit) -> date:
    if unit == "day":
        return day
    return day.replace(day=1) if unit == "month" else day.replace(month=1, day=1)
