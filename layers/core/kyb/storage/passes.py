"""A pass's own file, and the log of those that finished. Both lie in the runs table, and hold only ids."""

from collections.abc import Iterator
from datetime import datetime

from kyb.domain.book.mass_change import Suspects
from kyb.domain.book.passes import URGENCY, Errand, Order, Pass, PassRun, Plan, Tally
from kyb.domain.value import Root
from kyb.storage.folder import Document, Folder

ORDER = Document("order", Order)
PLAN = Document("plan", Plan)
TALLY = Document("tally", Tally)
ERRAND = Document("errand", Errand)
"""Keyed by urgency and customer."""
RUNS_ENDED = Document("runs-ended", Root[int])
"""Keyed by the rounds that are left, so that the newest comes first."""
PASS_RUN = Document("pass-run", PassRun)
"""Keyed by run, and by what wrote it: the run's end, the release of its case or a change of policy."""
SUSPECTS = Document("suspects", Suspects)
ENDED = Document("ended", Pass)

_LOG = Folder("passes")
LOGGED = Document("pass", Pass)
"""Keyed by the time left until the year 5138, so that the newest comes first."""
_CLAIM = Document("claim", Root[str])


def file_of(pass_id: str) -> Folder:
    return Folder(f"pass#{pass_id}")


def add_errand(file: Folder, errand: Errand) -> None:
    file.put(ERRAND, errand, URGENCY.index(errand.cause), errand.customer_id)


def log(finished: Pass) -> None:
    """This moves the cursor."""
    _LOG.put(LOGGED, finished, _countdown(finished.started_at), finished.pass_id)


def claim(work: str, pass_id: str) -> bool:
    """True for the first pass that asks, however often it does."""
    return _LOG.put(_CLAIM, _CLAIM.model(pass_id), work).root == pass_id


def logged(after: str | None = None, page: int = 100) -> Iterator[tuple[str, Pass]]:
    """Newest first, each with its place."""
    rows = _LOG.rows(LOGGED, after=after, page=page)
    return ((place, Pass.model_validate_json(body)) for place, body in rows)


def newest(before: datetime | None = None) -> Pass | None:
    after = LOGGED.sort_key((_countdown(before),)) if before else None
    return next((finished for _, finished in logged(after, page=1)), None)


def _countdown(moment: datetime) -> str:
    return f"{10**17 - int(moment.timestamp() * 1e6):017}"
