"""The overview as a page. Alone it is the report; the console adds its controls to the same template."""

from dataclasses import dataclass
from datetime import timedelta

from kyb.domain.book.overview import Overview
from kyb.dossier import charts
from kyb.dossier.pages import environment, source_title
from kyb.dossier.wording import day, percent, span

# The daily pass has missed its turn by then.
SCREENING_IS_LATE = timedelta(days=2)


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    note: str
    tone: str = ""


@dataclass(frozen=True)
class OverviewPage:
    figures: Overview

    @property
    def period(self) -> str:
        first, last = self.figures.first_day, self.figures.last_day
        return day(first) if first == last else f"{day(first)} to {day(last)}"

    @property
    def caveat(self) -> str | None:
        if "demo" not in self.figures.worlds:
            return None
        if "real" in self.figures.worlds:
            return "These figures include the demo’s invented customers."
        return "These figures are of the demo’s invented customers."

    @property
    def standing(self) -> list[Headline]:
        book, cases = self.figures.customers, self.figures.open_cases
        oldest = cases.oldest_opened_at
        waiting = f"The oldest has waited {span(self.figures.at - oldest)}." if oldest else "Nothing waits."
        if cases.held:
            waiting += f" Monitoring holds {cases.held:,} more."
        return [
            Headline("Customers", f"{book.total:,}", f"Applicants or active: {book.current:,}."),
            Headline("Open cases", f"{cases.total:,}", waiting),
            Headline(
                "Overdue reviews",
                f"{book.overdue_reviews:,}",
                "Not run, or not decided, in time.",
                "bad" if book.overdue_reviews else "",
            ),
            self._screened(),
        ]

    @property
    def happened(self) -> list[Headline]:
        new, cases, hits = self.figures.new_customers, self.figures.cases, self.figures.hits
        share = "—" if new.no_human_share is None else percent(new.no_human_share)
        closed = cases.approved + cases.rejected + cases.closed_undecided
        taken_back = f" Clearances withdrawn: {hits.withdrawn:,}." if hits.withdrawn else ""
        return [
            Headline("Needed no human", share, f"{new.needed_no_human:,} of {new.total:,} new customers."),
            Headline("Cases opened", f"{cases.opened:,}", f"Closed: {closed:,}."),
            self._time_to_decision(),
            Headline("Hits raised", f"{hits.raised:,}", f"Cleared as false: {hits.cleared:,}.{taken_back}"),
        ]

    @property
    def standing_charts(self) -> list[charts.BarChart]:
        return charts.standing_charts(self.figures)

    @property
    def period_charts(self) -> list[charts.BarChart]:
        return charts.period_charts(self.figures)

    @property
    def trend_charts(self) -> list[charts.TrendChart]:
        return charts.trend_charts(self.figures)

    def _screened(self) -> Headline:
        label, last = "Book last screened", self.figures.last_screened
        if "real" not in self.figures.worlds:
            return Headline(label, "—", "Invented customers are not monitored.")
        if last is None:
            tone = "bad" if self.figures.customers.current else ""
            return Headline(label, "Not yet", "Monitoring has not screened it against any list.", tone)
        age = self.figures.at - last.at
        faulty = [used for used in last.lists if used.fault]
        faults = "".join(f" {source_title(used.list)} is {used.fault}." for used in faulty)
        tone = "bad" if faulty or age > SCREENING_IS_LATE else ""
        return Headline(label, day(last.at), f"At {last.at:%H:%M} UTC, {span(age)} ago.{faults}", tone)

    def _time_to_decision(self) -> Headline:
        label, times = "Median time to decision", self.figures.time_to_decision
        if times.median_s is None or times.p90_s is None:
            return Headline(label, "—", "No case was decided.")
        median, most = (span(timedelta(seconds=each)) for each in (times.median_s, times.p90_s))
        return Headline(label, median.capitalize(), f"90th percentile: {most}.")


def render_report(overview: Overview) -> str:
    """The file loads nothing and runs no script."""
    return environment().get_template("overview.html").render(overview=OverviewPage(overview))
