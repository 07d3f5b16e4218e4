"""How far the data of earlier releases has been taken over. The rows hold only ids and times.

They lie in the customers table, which a rolled-back deployment deletes. The next one then starts afresh.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from kyb.domain.errors import Upgrading
from kyb.domain.value import Value
from kyb.storage import customer_table as table
from kyb.storage.folder import position

_PROGRESS, _MOMENTS = "upgrade", "upgrade#moments"
_SECOND_RELEASE, _TODAY = "progress", "progress#3"


class Progress(Value):
    phase: Literal["listing", "replaying", "cache", "customers", "links", "erased", "done"] = "listing"
    cursor: str = ""
    step: int = 0
    """Only rises, so that of two workers the slower cannot set the other back."""
    unreadable: tuple[str, ...] = ()
    """The runs that were left out."""


class Moment(Value):
    """Something that happened to a run."""

    at: datetime
    run_id: str
    kind: Literal["choice", "run", "clearance", "decision"]
    """A choice is the start of the run that it led to."""
    key: str | int = 0
    """That of a clearance or a decision in the run's file."""

    @property
    def place(self) -> str:
        return f"{position(self.at, self.run_id)}#{self.kind}#{self.key}"


def progress() -> Progress:
    # A query, which every step is allowed.
    rows = {row["sk"]: Progress.model_validate_json(row["body"]) for row in table.under(_PROGRESS)}
    earlier = rows.get(_SECOND_RELEASE, Progress())
    return rows.get(_TODAY) or (Progress(phase="cache") if earlier.phase == "done" else earlier)


def save(reached: Progress) -> None:
    table.put(_PROGRESS, _TODAY, reached.step, body=reached.model_dump_json())


def is_done() -> bool:
    return progress().phase == "done"


def require_done() -> None:
    """Until then a rejection may be missing from its customer, and a case from the queue."""
    if not is_done():
        raise Upgrading("kyb is upgrading its stored runs and customers. Try again in a few minutes.")


def add(moment: Moment) -> None:
    table.put(_MOMENTS, moment.place, 0, body=moment.model_dump_json())


def moments(after: str) -> Iterator[Moment]:
    """Oldest first."""
    return (Moment.model_validate_json(row["body"]) for row in table.under(_MOMENTS, f"{after} "))
