"""A customer and a run's review as the API gives them."""

from datetime import date, datetime

from kyb.domain.customer.any_entry import AnyEntry
from kyb.domain.customer.concerns import CaseReason, Concern
from kyb.domain.customer.details import CustomerDetails
from kyb.domain.customer.dismissal import Dismissal, Reinstatement, dismissal_of
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.linked import CustomerLink
from kyb.domain.customer.naming import in_words, names_behind
from kyb.domain.customer.review import Clearance, Decision, Export, Withdrawal
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.state import Customer
from kyb.domain.customer.summary import Case
from kyb.domain.run.party import Party
from kyb.domain.run.reasons import Trait
from kyb.domain.value import Value


class TimelinePage(Value):
    timeline: tuple[AnyEntry, ...]
    """Oldest first."""
    cases: tuple[Case, ...]
    """Those that these entries closed."""
    next_cursor: str | None
    """For the entries before these."""
    names: dict[str, str] = {}
    """What to call the runs, hits, findings, documents and proposals that these entries refer to."""


class CustomerRecord(CustomerDetails):
    """A customer with the newest part of its timeline."""

    unresolved: tuple[CaseReason, ...] = ()
    """The reasons of its open concerns, worst first."""
    concerns: tuple[Concern, ...] = ()
    """The open ones, those that an approval accepts, and those that could come back."""
    watched: tuple[Party, ...] = ()
    """Everyone whom monitoring screens, apart from the names in its documents."""
    timeline: tuple[AnyEntry, ...] = ()
    timeline_cursor: str | None = None
    """Set when there are earlier entries. `run_ids` and `cases` reach back only as far as `timeline`."""
    run_ids: tuple[str, ...] = ()
    cases: tuple[Case, ...] = ()
    """Oldest first. Only the last can be open."""
    next_recheck_on: date | None = None
    links: tuple[CustomerLink, ...] | None = None
    """As they stand today. None for an earlier day, in an export, in the reply to an act, or if unwanted."""
    names: dict[str, str] = {}
    """What to call the things that it refers to, by their ids."""
    rating_thresholds: dict[str, int] = {}
    """The points from which today's policy rates a customer `medium` and `high`."""

    @classmethod
    def of(cls, customer: Customer, newest: TimelinePage) -> "CustomerRecord":
        ended = (concern for concern in customer.concerns.values() if not concern.is_open)
        record = cls(
            **{field: getattr(customer, field) for field in CustomerDetails.model_fields},
            unresolved=tuple(customer.unresolved),
            concerns=(*customer.unresolved, *ended),
            watched=tuple(customer.watched_parties),
            cases=(customer.open_case,) if customer.open_case else (),
            names=names_behind(customer.concerns.values()),
        )
        record.reach_back(newest)
        return record

    def reach_back(self, earlier: TimelinePage) -> None:
        self.timeline, self.timeline_cursor = (*earlier.timeline, *self.timeline), earlier.next_cursor
        self.cases = (*earlier.cases, *self.cases)
        self.run_ids = tuple(self.runs)
        self.names = earlier.names | self.names

    def settled_by(self, concern: Concern) -> list[Clearance | Dismissal]:
        """The acts on this very concern that stand, and could be taken back."""
        own_hits = concern.hits if concern.kind.has(Trait.HIT) else ()
        clearances = [self.clearance_of(hit.bases) for hit in own_hits]
        return [act for act in (*clearances, dismissal_of(concern.seen_finding, self.dismissals)) if act]

    def tell(self, entry: Entry) -> str:
        """The entry as plain text, with its author's words."""
        sentence = in_words(entry.sentence(), self.names)
        return f"{sentence} “{entry.said}”" if entry.said else sentence

    @property
    def open_case(self) -> Case | None:
        return self.cases[-1] if self.open_case_id else None

    @property
    def is_escalated(self) -> bool:
        return self.open_case is not None and self.open_case.state == "escalated"

    @property
    def runs(self) -> dict[str, RunEnded]:
        return {entry.run_id: entry for entry in self.timeline if isinstance(entry, RunEnded)}


class OfferedClearance(Value):
    """The same party's hit on the same entry was cleared for another customer."""

    hit_id: str
    """The hit that it is offered for."""
    customer_id: str
    reference: str | None
    name: str
    reason: str
    by: str
    by_name: str | None
    at: datetime


class Review(Value):
    """Oldest first."""

    result_hash: str | None = None
    """The SHA-256 of the result's JSON as it is stored and served. None until the run ends."""
    decisions: tuple[Decision, ...] = ()
    clearances: tuple[Clearance, ...] = ()
    """Every one that was made for a hit of this run, withdrawn or not."""
    withdrawals: tuple[Withdrawal, ...] = ()
    earlier_decisions: tuple[Decision, ...] = ()
    """On the customer's other runs, before this one ended."""
    later_decisions: tuple[Decision, ...] = ()
    """On the customer's other runs, since this one ended."""
    dismissals: tuple[Dismissal, ...] = ()
    reinstatements: tuple[Reinstatement, ...] = ()
    """All of the customer's, since a finding is known again by its sources and not by its id."""
    exports: tuple[Export, ...] = ()
    next_run_id: str | None = None
    """The run that continued this one with a chosen candidate."""
    customer_id: str | None = None
    last_entry: int | None = None
    run_entry: int | None = None
    """The number of the run's own entry on the timeline."""

    def standing_clearances(self) -> tuple[Clearance, ...]:
        return tuple(
            made
            for made in self.clearances
            if not any(taken.basis == made.basis and taken.at > made.at for taken in self.withdrawals)
        )
