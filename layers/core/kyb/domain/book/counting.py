"""Adds the ledger's lines up to the overview. Nothing here does I/O or reads a clock."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import get_args

from kyb.domain.book.ledger import CaseMark, HitEvent, LedgerLine
from kyb.domain.book.overview import (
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
)
from kyb.domain.customer.state import CURRENT_STATUSES, CustomerStatus
from kyb.domain.run.monitoring_policy import RatingLevel, ReviewRules
from kyb.domain.run.screening import Topic

# Each band ends just short of its length.
_DAYS = {
    "1_to_2_days": timedelta(days=3),
    "3_to_7_days": timedelta(days=8),
    "8_to_30_days": timedelta(days=31),
    "over_30_days": timedelta.max,
}
_AGES = {"under_1_day": timedelta(days=1), **_DAYS}
_DECISION_TIMES = {"under_1_hour": timedelta(hours=1), "1_to_23_hours": timedelta(days=1), **_DAYS}
MOST_TREND_POINTS = 36


class Counting:
    """Keeps no line, since holding a large book in memory would cost more than counting it."""

    def __init__(self, asked: OverviewQuery, at: datetime, reviews: ReviewRules) -> None:
        self._asked, self._at, self._reviews = asked, at, reviews
        self._first = asked.first_day or date.min
        self._last = asked.last_day or max(at.date(), self._first)
        self._statuses = Counter[str]()
        self._levels = Counter[str]()
        self._countries = Counter[str]()
        self._review_dates = Counter[tuple[RatingLevel, date, date | None]]()
        self._held = 0
        self._open: list[CaseMark] = []
        self._endings = Counter[str | None]()
        self._decision_times: list[timedelta] = []
        self._hits = Counter[tuple[Topic, HitEvent]]()
        # By day, and by field of `TrendPoint`.
        self._days = Counter[tuple[date, str]]()

    def add(self, line: LedgerLine) -> None:
        self._statuses[line.status] += 1
        if line.status in CURRENT_STATUSES:
            self._levels[line.level] += 1
            self._countries[line.country] += 1
            if line.reviewed_on:
                self._review_dates[line.level, line.reviewed_on, line.review_open_since] += 1
        if line.is_held:
            self._held += 1
        if line.first_checked_on:
            self._note(line.first_checked_on, "needed_a_person" if line.needed_person else "needed_no_human")
        for case in line.cases:
            self._add_case(case)
        for hit in line.hits:
            if self._is_in_period(hit.day):
                self._hits[hit.topic, hit.event] += 1
            if hit.event != "withdrawn":
                self._note(hit.day, f"hits_{hit.event}")

    def overview(self, last_screened: BookScreened | None) -> Overview:
        totals = Counter[str]()
        for (_, field), count in self._days.items():
            totals[field] += count
        new = totals["needed_no_human"] + totals["needed_a_person"]
        # The trend leaves out the days before the first event, and those that are yet to come.
        trend_end = min(self._last, self._at.date())
        trend_start = min((day for day, _ in self._days), default=trend_end)
        unit = _unit_for(trend_end - trend_start)
        return Overview(
            at=self._at,
            worlds=self._asked.worlds,
            customers=self._book(),
            open_cases=self._open_cases(),
            last_screened=last_screened,
            first_day=self._asked.first_day or trend_start,
            last_day=self._last,
            new_customers=NewCustomerFigures(
                total=new,
                needed_no_human=totals["needed_no_human"],
                no_human_share=totals["needed_no_human"] / new if new else None,
            ),
            cases=CaseFigures(
                opened=totals["cases_opened"],
                approved=self._endings["approve"],
                rejected=self._endings["reject"],
                closed_undecided=self._endings[None],
            ),
            time_to_decision=_decision_times(self._decision_times),
            hits=self._hit_figures(),
            trend_unit=unit,
            trend=tuple(self._trend(trend_start, trend_end, unit)) if self._days else (),
        )

    def _add_case(self, case: CaseMark) -> None:
        self._note(case.opened_at.date(), "cases_opened")
        if case.closed_at is None:
            self._open.append(case)
        elif self._is_in_period(case.closed_at.date()):
            self._note(case.closed_at.date(), "cases_closed")
            self._endings[case.decision] += 1
            if case.decision:
                self._decision_times.append(max(case.closed_at - case.opened_at, timedelta()))

    def _is_in_period(self, day: date) -> bool:
        return self._first <= day <= self._last

    def _note(self, day: date, field: str) -> None:
        if self._is_in_period(day):
            self._days[day, field] += 1

    def _book(self) -> BookFigures:
        today = self._at.date()
        return BookFigures(
            total=self._statuses.total(),
            by_status={status: self._statuses[status] for status in get_args(CustomerStatus)},
            current=self._levels.total(),
            by_rating={level: self._levels[level] for level in get_args(RatingLevel)},
            by_country=_largest_first(self._countries),
            overdue_reviews=sum(
                count
                for dates, count in self._review_dates.items()
                if self._reviews.is_overdue(*dates, today)
            ),
        )

    def _open_cases(self) -> OpenCaseFigures:
        states = Counter[str](case.state for case in self._open)
        return OpenCaseFigures(
            total=len(self._open),
            by_state={state: states[state] for state in ("open", "waiting", "escalated")},
            by_age=_banded((self._at - case.opened_at for case in self._open), _AGES),
            by_reason=_largest_first(Counter(code for case in self._open for code in case.reasons)),
            oldest_opened_at=min((case.opened_at for case in self._open), default=None),
            held=self._held,
        )

    def _hit_figures(self) -> HitFigures:
        events, topics = get_args(HitEvent), get_args(Topic)
        return HitFigures(
            **{event: sum(self._hits[topic, event] for topic in topics) for event in events},
            by_topic={
                topic: HitCounts(**{event: self._hits[topic, event] for event in events}) for topic in topics
            },
        )

    def _trend(self, first: date, last: date, unit: TrendUnit) -> Iterator[TrendPoint]:
        points: dict[date, Counter[str]] = defaultdict(Counter)
        for (day, field), count in self._days.items():
            points[_start_of(day, unit)][field] += count
        quiet = {_start_of(first + timedelta(days=days), unit) for days in range((last - first).days + 1)}
        for start in sorted({*points, *quiet}):
            yield TrendPoint(start=start, **points[start])


def _decision_times(lengths: Iterable[timedelta]) -> DecisionTimes:
    in_order = sorted(lengths)
    seconds = [length.total_seconds() for length in in_order]
    return DecisionTimes(
        median_s=statistics.median(seconds) if seconds else None,
        p90_s=seconds[math.ceil(len(seconds) * 9 / 10) - 1] if seconds else None,
        by_length=_banded(in_order, _DECISION_TIMES),
    )


def _banded(lengths: Iterable[timedelta], bands: dict[str, timedelta]) -> dict[str, int]:
    counts = dict.fromkeys(bands, 0)
    for length in lengths:
        counts[next(band for band, end in bands.items() if length < end)] += 1
    return counts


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
