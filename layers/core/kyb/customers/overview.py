"""Counts the whole book."""

from kyb.customers.acts import current_policy
from kyb.domain.book.counting import Counting
from kyb.domain.book.overview import BookScreened, Overview, OverviewQuery
from kyb.domain.value import now
from kyb.storage import ledger, passes


def overview(asked: OverviewQuery) -> Overview:
    counting, worlds = Counting(asked, now(), current_policy().reviews), asked.worlds
    for line in ledger.lines():
        if ("demo" if line.is_demo else "real") in worlds:
            counting.add(line)
    return counting.overview(_last_screened() if "real" in worlds else None)


def _last_screened() -> BookScreened | None:
    """None too if the newest pass had no list, and so screened nobody."""
    last = passes.newest()
    if last is None or not last.versions:
        return None
    return BookScreened(
        at=last.started_at,
        pass_id=last.pass_id,
        customers=last.customers,
        parties=last.parties,
        lists=last.lists,
    )
