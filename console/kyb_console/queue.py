"""The queue: what needs an analyst comes first, and the worst of that first of all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, get_args
from urllib.parse import urlencode

from anyascii import anyascii
from flask import Blueprint, Response, request

from kyb.domain.policy import Risk, severity
from kyb.domain.run import RunSummary
from kyb.domain.verdict import Wording, verdict_of
from kyb_console.desk import current_desk
from kyb_console.pages import page

routes = Blueprint("queue", __name__)

MAX_RUNS = 5000
ROWS_PER_PAGE = 100

State = Literal["open", "running", "decided", "clear", "superseded"]
"""In the order of the queue."""


@dataclass(frozen=True)
class Row:
    run: RunSummary
    state: State

    @property
    def verdict(self) -> Wording:
        return verdict_of(self.run.status, self.run.outcome)

    @property
    def rank(self) -> tuple[int, int, int, float]:
        """Of equally bad open cases, the one that has waited longest is first. Others go newest first."""
        place, started = get_args(State).index(self.state), self.run.created_at.timestamp()
        if self.state != "open":
            return place, 0, 0, -started
        outcome, risk = severity(self.run.outcome or "review", self.run.risk)
        return place, -outcome, -risk, started

    def mentions(self, words: Iterable[str]) -> bool:
        run = self.run
        text = _plain(" ".join(filter(None, (run.name, run.number, run.reference, run.run_id, *run.reasons))))
        return all(word in text for word in words)


@routes.get("/")
def queue() -> Response:
    runs = list(islice(current_desk().client.runs(), MAX_RUNS + 1))
    asked = {name: request.args.get(name, "") for name in ("q", "state", "verdict", "risk", "country")}
    words = _plain(asked["q"]).split()
    found = [
        row
        for row in sorted(_rows(runs[:MAX_RUNS]), key=lambda row: row.rank)
        if row.mentions(words)
        and asked["verdict"] in ("", row.verdict.code)
        and asked["risk"] in ("", row.run.risk)
        and asked["country"] in ("", row.run.country)
    ]
    rows = [row for row in found if asked["state"] in ("", row.state)]
    last_page = max(1, -(-len(rows) // ROWS_PER_PAGE))
    number = min(max(request.args.get("page", 1, type=int), 1), last_page)
    return page(
        "queue.html",
        rows=rows[(number - 1) * ROWS_PER_PAGE : number * ROWS_PER_PAGE],
        asked=asked,
        counts=Counter(row.state for row in found),
        states=get_args(State),
        risks=get_args(Risk)[::-1],
        countries=sorted({run.country for run in runs}),
        number=number,
        last_page=last_page,
        cut_at=MAX_RUNS if len(runs) > MAX_RUNS else None,
        link=lambda **changed: "/?" + urlencode({name: it for name, it in (asked | changed).items() if it}),
    )


def _superseded_by(run: RunSummary, later: RunSummary) -> bool:
    """A reference that was reused for another company must not hide this one."""
    same_company = run.number == later.number if run.number else _plain(run.name) == _plain(later.name)
    return (
        bool(run.reference)
        and (run.reference, run.country) == (later.reference, later.country)
        and same_company
        and later.status == "completed"
        and later.created_at > run.created_at
    )


def _rows(newest_first: Iterable[RunSummary]) -> Iterator[Row]:
    by_reference: dict[str, list[RunSummary]] = {}
    for run in newest_first:
        later = by_reference.setdefault(run.reference or run.run_id, [])
        yield Row(run, _state(run, later))
        later.append(run)


def _state(run: RunSummary, later: Iterable[RunSummary]) -> State:
    if run.outcome is None:
        return "running"
    if run.decision:
        return "open" if run.decision == "escalate" else "decided"
    if run.next_run_id or any(_superseded_by(run, other) for other in later):
        return "superseded"
    return "open" if run.review_required else "clear"


def _plain(text: str) -> str:
    return anyascii(text).casefold().replace("_", " ")
