"""The run that an act is about."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from kyb.domain.actor import Actor
from kyb.domain.errors import Conflict, NoSuchRecord
from kyb.domain.run import Result, Run
from kyb.domain.value import now
from kyb.storage.casefile import CaseFile
from kyb.storage.documents import RESULT, RUN


@dataclass(frozen=True)
class FinishedRun:
    run: Run
    result: Result
    result_hash: str

    def signature(self, actor: Actor) -> dict[str, Any]:
        """The fields that sign an act on this run."""
        signed = {"by": actor.id, "by_name": actor.name, "at": now()}
        return {"run_id": self.run.run_id, "result_hash": self.result_hash, **signed}


def stored_run(run_id: str) -> Run:
    run = CaseFile(run_id).get(RUN) if re.fullmatch(r"r-[0-9a-f]{20}", run_id) else None
    if run is None:
        raise NoSuchRecord(f"There is no run {run_id[:80]}; `kyb runs` lists them.")
    return run


def finished_run(run_id: str) -> FinishedRun:
    run = stored_run(run_id)
    stored = CaseFile(run_id).verbatim(RESULT)
    if stored is None:
        raise Conflict(f"Run {run_id} has not ended yet.")
    return FinishedRun(run, Result.model_validate_json(stored), hashlib.sha256(stored).hexdigest())
