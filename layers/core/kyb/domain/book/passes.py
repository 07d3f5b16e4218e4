"""A pass over the book: what it is to do, and what it did. Nothing here holds a name."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from kyb.domain.actor import KYB, Actor
from kyb.domain.run.request import World
from kyb.domain.run.result import Cause
from kyb.domain.run.screening import ListVersion
from kyb.domain.value import Value

PassKind = Literal["list_change", "daily", "recheck", "release"]
"""`list_change` only screens. `daily` also starts what is due, and `recheck` reads every customer again.
`release` opens or dismisses the cases that are held."""
URGENCY: tuple[Cause, ...] = ("list_change", "periodic_review", "recheck")


class Order(Value):
    kind: PassKind
    started_at: datetime
    world: World = "real"
    actor: Actor = KYB
    reason: str = ""
    dismiss: bool = False


class Tally(Value):
    customers: int = 0
    parties: int = 0
    overdue_reviews: int = 0
    reassessed: int = 0
    runs: int = 0
    reads: dict[str, int] = {}
    """How many rechecks and reviews are due, by country."""

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        counts, reads = Counter[str](), Counter[str]()
        for tally in tallies:
            counts.update(tally.model_dump(exclude={"reads"}))
            reads.update(tally.reads)
        return cls(**counts, reads=reads)


class Pass(Value):
    """Once it has finished, every customer who was watched at its start has been screened against `lists`."""

    pass_id: str
    kind: PassKind
    status: Literal["running", "finished", "failed", "skipped"] = "running"
    started_at: datetime
    finished_at: datetime | None = None
    lists: tuple[ListVersion, ...] = ()
    changed_lists: tuple[str, ...] = ()
    """Those that differ from the pass before."""
    matcher: str = ""
    matcher_since: datetime | None = None
    """The start of the first pass that had this matcher."""
    indexed: bool = False
    """It looked the lists' changes up in the index of parties, and did not read every customer."""
    customers: int = 0
    parties: int = 0
    overdue_reviews: int = 0
    reassessed: int = 0
    """The customers whom a change of policy altered."""
    runs: int = 0
    runs_ended: int = 0
    held: int = 0
    """The cases that wait for a person to release them."""

    def as_of(self, moment: datetime) -> "Pass":
        """With the lists that have gone stale by then."""
        return self.model_copy(update={"lists": tuple(used.as_of(moment) for used in self.lists)})

    @property
    def versions(self) -> dict[str, str]:
        return {used.list: used.version for used in self.lists if used.version}


class Plan(Value):
    this: Pass
    earlier: Pass | None
    """The cursor: the newest pass that finished, if it had the same matcher."""
    swept: Pass | None = None
    """The newest of those that read every customer. The lists are compared with its editions, so that the
    next pass to read everyone relies on no look-up."""
    shards: int


class Errand(Value):
    """A run that is due."""

    customer_id: str
    cause: Cause
    key: str
    """The same in every pass that finds the same thing, so that they start one run between them."""
    fresh: bool = False


class PassRun(Value):
    run_id: str
    customer_id: str
    case_id: str | None = None
    """The case that the run opened or joined."""
    reassessed: bool = False
    """It is an earlier run, on whose facts a change of policy opened or joined the case."""


class Monitoring(Value):
    last_pass: Pass | None
    """The newest that finished. Its start is when the whole book was last screened.

    Its lists have the status that those copies have now."""
    overdue_reviews: int
    """As that pass counted them."""
    held: dict[str, int]
    """The cases that have not been opened yet, by `outage`, `silence` and `change`."""
