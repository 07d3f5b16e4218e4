"""Reads what monitoring has done: one pass, the book as a whole, or one customer."""

import re
from collections import Counter
from collections.abc import Iterator

from kyb.domain.book.passes import Monitoring, Pass, PassRun, Tally
from kyb.domain.errors import NoSuchRecord
from kyb.domain.value import now
from kyb.storage import customer_index, executions, passes


def stored_pass(pass_id: str) -> Pass:
    file = passes.file_of(pass_id)
    if not (re.fullmatch(r"[\w-]{1,80}", pass_id, re.ASCII) and file.has(passes.ORDER)):
        raise NoSuchRecord(f"There is no pass {pass_id[:80]}.")
    # Asked first, since a pass writes its record just before it stops.
    has_stopped = executions.has_pass_stopped(pass_id, file.require(passes.ORDER).started_at)
    if ended := file.get(passes.ENDED):
        return ended
    return progress(pass_id).model_copy(update={"status": "failed" if has_stopped else "running"})


def progress(pass_id: str) -> Pass:
    file = passes.file_of(pass_id)
    order, plan = file.require(passes.ORDER), file.get(passes.PLAN)
    begun = plan.this if plan else Pass(pass_id=pass_id, kind=order.kind, started_at=order.started_at)
    counts = (file.get(passes.TALLY) or Tally()).model_dump(exclude={"reads"})
    ended = next((int(body) for _, body in file.rows(passes.RUNS_ENDED, page=1)), 0)
    return begun.model_copy(update=counts | {"runs_ended": ended})


def runs_of(pass_id: str, after: str | None) -> Iterator[tuple[str, PassRun]]:
    """A run comes a second time, with its case, if that was opened after the run had ended."""
    rows = passes.file_of(pass_id).rows(passes.PASS_RUN, after=after)
    return ((place, PassRun.model_validate_json(body)) for place, body in rows)


def standing() -> Monitoring:
    newest = passes.newest()
    last = newest.as_of(now()) if newest else None
    held = Counter[str](hold.kind for hold in customer_index.held())
    return Monitoring(last_pass=last, overdue_reviews=last.overdue_reviews if last else 0, held=held)
