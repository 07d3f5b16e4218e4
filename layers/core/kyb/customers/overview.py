"""Counts the whole book."""

from functools import partial

from kyb.domain.book.counting import overview_of
from kyb.domain.book.overview import BookScreened, Overview, OverviewQuery
from kyb.domain.value import now
from kyb.storage import ledger, passes
from kyb.storage.policies import current_policy


def overview(asked: OverviewQuery) -> Overview:
    last_screened = _last_screened() if "real" in asked.worlds else None
    read = partial(ledger.read, asked.worlds)
    return overview_of(read, asked, now(), current_policy().reviews, last_screened)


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
        lists=last.as_of(now()).lists,
    )
