"""The run that an act is about."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from kyb.customers.acts import signed
from kyb.domain.actor import Actor
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.state import Customer
from kyb.domain.errors import BadInput, Conflict, NoSuchRecord
from kyb.domain.run.result import Result, Run
from kyb.domain.run.screening import Hit
from kyb.storage import timeline
from kyb.storage.belonging import customer_id_of
from kyb.storage.documents import ERASED_RUN, RESULT, RUN
from kyb.storage.folder import Folder


@dataclass(frozen=True)
class FinishedRun:
    run: Run
    result: Result
    result_hash: str

    def signature(self, actor: Actor) -> dict[str, Any]:
        """The fields that sign an act on this run."""
        return {"run_id": self.run.run_id, "result_hash": self.result_hash, **signed(actor)}

    @property
    def customer_id(self) -> str:
        return customer_id_of(self.result)

    def entry(self) -> RunEnded:
        if found := timeline.entry_of_run(self.customer_id, self.run.run_id):
            return found
        raise Conflict(f"Run {self.run.run_id} is not on its customer's timeline yet. Try again in a moment.")

    def hit(self, hit_id: str) -> Hit:
        for hit in self.result.screening.hits:
            if hit.id == hit_id.strip():
                return hit
        raise BadInput(f"hit_id: run {self.run.run_id} has no such hit as {hit_id[:40]}")


def stored_run(run_id: str) -> Run:
    is_id = re.fullmatch(r"r-[0-9a-f]{20}", run_id)
    run = Folder(run_id).get(RUN) if is_id else None
    if run is None and is_id and Folder(run_id).has(ERASED_RUN):
        raise NoSuchRecord(f"Run {run_id} was erased with its customer.")
    if run is None:
        raise NoSuchRecord(f"There is no run {run_id[:80]}; `kyb runs` lists them.")
    return run


def finished_run(run_id: str) -> FinishedRun:
    run = stored_run(run_id)
    stored = Folder(run_id).verbatim(RESULT)
    if stored is None:
        raise Conflict(f"Run {run_id} has not ended yet.")
    return FinishedRun(run, Result.model_validate_json(stored), hashlib.sha256(stored).hexdigest())


def last_completed(customer: Customer) -> Result | None:
    completed = customer.runs and customer.runs.completed
    return Folder(completed.run_id).require(RESULT) if completed else None
