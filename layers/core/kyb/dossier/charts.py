"""The overview's figures as labelled charts, the same on a page, in a workbook and in a terminal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

from kyb.domain.book.overview import Overview, TrendUnit
from kyb.domain.identity.country import everyday_name
from kyb.dossier.wording import day, phrase, tone, words


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    tone: str = "busy"


@dataclass(frozen=True)
class BarChart:
    id: str
    title: str
    note: str
    bars: tuple[Bar, ...]
    whole: int
    """What each bar is a share of."""
    folds_after: int | None = None
    """A page folds the rest away. No reason for a case is ever folded, since the rarest may be the worst."""


@dataclass(frozen=True)
class Series:
    label: str
    tone: str
    counts: tuple[int, ...]


@dataclass(frozen=True)
class TrendChart:
    id: str
    title: str
    labels: tuple[str, ...]
    series: tuple[Series, ...]

    @property
    def highest(self) -> int:
        return max((count for series in self.series for count in series.counts), default=0)


def standing_charts(overview: Overview) -> list[BarChart]:
    book, cases = overview.customers, overview.open_cases
    current = "Applicants and active"
    ratings = _bars(book.by_rating, words, toned=True)
    countries = _bars(book.by_country, everyday_name)
    states = _bars(cases.by_state, lambda code: phrase(code, "case_states"), toned=True)
    reasons = _bars(cases.by_reason, lambda code: phrase(code, "reasons"))
    return [
        BarChart("status", "Customers by status", "", _bars(book.by_status, words, toned=True), book.total),
        BarChart("rating", "Customers by rating", current, ratings, book.current),
        BarChart("age", "Open cases by age", "", _bars(cases.by_age, words), cases.total),
        BarChart("state", "Open cases by state", "", states, cases.total),
        BarChart("reason", "Open cases by reason", "A case can have several", reasons, cases.total),
        BarChart("country", "Customers by country", current, countries, book.current, folds_after=10),
    ]


def period_charts(overview: Overview) -> list[BarChart]:
    cases, hits = overview.cases, overview.hits
    decided = cases.approved + cases.rejected
    endings = (
        Bar("Approved", cases.approved, "good"),
        Bar("Rejected", cases.rejected, "bad"),
        Bar("Without a decision", cases.closed_undecided, "plain"),
    )
    lengths = _bars(overview.time_to_decision.by_length, words)
    by_topic = tuple(
        bar
        for topic, counts in hits.by_topic.items()
        for bar in (
            Bar(f"{phrase(topic, 'hit_topics')} raised", counts.raised, "warn"),
            Bar(f"{phrase(topic, 'hit_topics')} cleared", counts.cleared, "good"),
        )
    )
    return [
        BarChart("endings", "How cases closed", "", endings, decided + cases.closed_undecided),
        BarChart("decisions", "Time to decision", "From the case’s opening", lengths, decided),
        BarChart("topics", "Hits by kind", "", by_topic, 0),
    ]


def trend_charts(overview: Overview) -> list[TrendChart]:
    unit = overview.trend_unit
    labels = tuple(_label(point.start, unit) for point in overview.trend)

    def series(label: str, tone: str, field: str) -> Series:
        return Series(label, tone, tuple(getattr(point, field) for point in overview.trend))

    new = (
        series("Needed no human", "good", "needed_no_human"),
        series("Opened a case", "warn", "needed_a_person"),
    )
    cases = series("Opened", "warn", "cases_opened"), series("Closed", "good", "cases_closed")
    hits = series("Raised", "warn", "hits_raised"), series("Cleared", "good", "hits_cleared")
    return [
        TrendChart("new", f"New customers by {unit}", labels, new),
        TrendChart("cases", f"Cases by {unit}", labels, cases),
        TrendChart("hits", f"Hits by {unit}", labels, hits),
    ]


def _bars(counts: Mapping[str, int], label: Callable[[str], str], *, toned: bool = False) -> tuple[Bar, ...]:
    return tuple(Bar(label(code), count, tone(code) if toned else "busy") for code, count in counts.items())


def _label(start: date, unit: TrendUnit) -> str:
    if unit == "day":
        return day(start)
    return f"{start:%b %Y}" if unit == "month" else str(start.year)
