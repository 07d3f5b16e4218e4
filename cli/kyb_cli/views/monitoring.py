"""Monitoring and its passes."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from rich.console import RenderableType

from kyb.domain.book.passes import Monitoring
from kyb.domain.run.screening import ListVersion
from kyb_cli.monitoring import PassDone
from kyb_cli.views.layout import table

_HELD_FOR = {
    "outage": "because a source did not answer",
    "silence": "because a register no longer says what it did",
    "change": "because a register says something new",
}


def screened_words(at: datetime, lists: Sequence[ListVersion]) -> str:
    against = ", ".join(f"{used.list} {used.version}" for used in lists if used.version)
    screened = f"{at:%Y-%m-%d %H:%M} UTC, against {against or 'no list'}"
    return "; ".join([screened, *(fault_words(used) for used in lists if used.fault)])


def fault_words(used: ListVersion) -> str:
    since = f" (last refreshed on {used.refreshed_at:%Y-%m-%d})" if used.status == "stale" else ""
    return f"{used.list} is {used.fault}{since}"


def pass_view(done: PassDone) -> RenderableType:
    rows: dict[str, object] = {"Pass": done.pass_id}
    if done.kind != "release":
        rows |= {
            "Screened": screened_words(done.started_at, done.lists),
            "Customers": f"{done.customers:,}",
            "Parties": f"{done.parties:,}",
            "Runs": f"{len(done.run_ids):,}",
        }
    if done.reassessed:
        rows["Changed by the policy"] = f"{done.reassessed:,}"
    rows["Cases"] = f"{len(done.case_ids):,} opened or joined; see `kyb cases`" if done.case_ids else "none"
    return table(("", ""), rows.items(), unbroken=1)


def monitoring_view(standing: Monitoring) -> RenderableType:
    last = standing.last_pass
    held = "; ".join(f"{count:,} {_HELD_FOR[kind]}" for kind, count in standing.held.items())
    rows = {
        "Last screened": screened_words(last.started_at, last.lists) if last else "never; run `kyb monitor`",
        "Customers": f"{last.customers:,}" if last else "not counted yet",
        "Overdue reviews": f"{standing.overdue_reviews:,}",
        "Held cases": held or "none",
    }
    return table(("", ""), rows.items(), unbroken=1)


def warnings_of(done: PassDone, standing: Monitoring) -> Iterator[str]:
    if done.kind == "release":
        return
    if not done.lists:
        yield "No sanctions list is enabled, so nobody was screened."
    for used in done.lists:
        if used.fault == "doubtful":
            yield f"The list {used.list} is not whole or not recent, so a listing on it may be missed."
    if done.held:
        yield (
            f"Cases held, because a source may be at fault: {done.held:,}. "
            "`kyb monitor status` says why, and `kyb monitor release` opens them."
        )
    elif unread := standing.held.get("outage"):
        yield f"Customers for whom a source did not answer: {unread:,}. They will be tried again."
    if done.overdue_reviews:
        yield f"Periodic reviews that are overdue: {done.overdue_reviews:,}."
