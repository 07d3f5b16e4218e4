"""The run that an act is about."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from kyb.customers.acts import current_policy, signed
from kyb.domain.actor import Actor
from kyb.domain.customer.state import Customer
from kyb.domain.errors import BadInput, Conflict, NoSuchRecord
from kyb.domain.run.result import Result, Run
from kyb.domain.run.screening import Hit
from kyb.steps.history import enter
from kyb.storage import run_list, timeline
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

    def entered(self) -> Customer:
        """Its customer. The run is put on the timeline first, if it is not there yet."""
        return enter(self.result, current_policy())

    def hit(self, hit_id: str) -> Hit:
        for hit in self.result.screening.hits:
            if hit.id == hit_id.strip():
                return hit
        raise BadInput(f"hit_id: run {self.run.run_id} has no such hit")


def stored_run(run_id: str) -> Run:
    is_id = re.fullmatch(r"r-[0-9a-f]{20}", run_id)
    run = Folder(run_id).get(RUN) if is_id else None
    if run is None and is_id and Folder(run_id).has(ERASED_RUN):
        raise NoSuchRecord(f"Run {run_id} was erased with its customer.")
    if run is None:
        raise NoSuchRecord(f"There is no run {run_id[:80]}; `kyb runs` lists them.")
    return run


def awaits_its_entry(run_id: str) -> bool:
    """A result is stored a moment before its customer has it. Shown then, it would lead to no case."""
    if not run_list.is_open(run_id):
        return False
    customer_id = Folder(run_id).require(RESULT).customer_id
    return customer_id is not None and run_id not in timeline.load(customer_id).run_ids


def finished_run(run_id: str) -> FinishedRun:
    run = stored_run(run_id)
    stored = Folder(run_id).verbatim(RESULT)
    if stored is None:
        raise Conflict(f"Run {run_id} has not ended yet.")
    return FinishedRun(run, Result.model_validate_json(stored), hashlib.sha256(stored).hexdigest())
