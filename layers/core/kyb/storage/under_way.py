"""A customer's runs that have not ended. The index of open runs lags, so each is also noted in its folder."""

from pydantic import RootModel

from kyb.domain.customer.review import customer_id
from kyb.domain.customer.state import Customer
from kyb.domain.run.result import Run
from kyb.domain.value import now
from kyb.storage import run_list
from kyb.storage.documents import BOUND_RUN, RUN
from kyb.storage.folder import Document, Folder
from kyb.storage.timeline import ENTRY

_STARTED = Document("started", RootModel[str])


def note_start(run: Run) -> None:
    folder = Folder(_likely_customer(run))
    # Under an id that is nobody's, no erasure would ever remove the row.
    if folder.has(ENTRY, 1):
        folder.put(_STARTED, _STARTED.model(run.run_id), run.run_id)


def run_under_way(customer: Customer) -> str | None:
    """One that has not ended, and is or may turn out to be this customer's."""
    noted = [started.root for started in Folder(customer.customer_id).all(_STARTED)]
    for run_id in [*noted, *run_list.open_since(now())]:
        if run_list.is_open(run_id):
            run = Folder(run_id).get(BOUND_RUN) or Folder(run_id).require(RUN)
            if _likely_customer(run) == customer.customer_id:
                return run_id
    return None


def _likely_customer(run: Run) -> str:
    return run.customer_id or customer_id(run.request, None)
