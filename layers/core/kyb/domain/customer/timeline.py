"""The entries of a customer's timeline, which is only ever appended to. All else follows from them.

To add a kind: declare it here, add it to `AnyEntry`, and say what it does in `case_rules.apply`.
"""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.dismissal import Dismissal, Reinstatement
from kyb.domain.customer.review import Clearance, Decision, Withdrawal
from kyb.domain.customer.run_record import OUTAGES, CaseReason, Holders, SeenHit
from kyb.domain.customer.verification import Verification
from kyb.domain.run.monitoring_policy import RatingLevel
from kyb.domain.run.party import Party
from kyb.domain.run.policy import FourEyesAct, Outcome, Risk
from kyb.domain.run.rating import Rating
from kyb.domain.run.request import DeclaredParty, Request
from kyb.domain.run.result import Cause, Registration, RunStatus
from kyb.domain.run.screening import ListVersion
from kyb.domain.value import Value

ProposedAct = Literal["approve", "clear", "dismiss", "erase"]


class TimelineEntry(Value):
    number: int = 0
    """From 1, with no gaps."""
    at: datetime
    by: str
    by_name: str | None = None
    key: str | None = None
    """Tells a repeat of an act from a new one."""


class RunEnded(TimelineEntry):
    kind: Literal["run"] = "run"
    run_id: str
    cause: Cause
    started_at: datetime
    request: Request
    """As it was sent, with nothing inherited."""
    status: RunStatus
    outcome: Outcome
    risk: Risk
    company: Registration | None = None
    reasons: tuple[CaseReason, ...] = ()
    hits: tuple[SeenHit, ...] = ()
    delisted: tuple[str, ...] = ()
    """The ids of earlier hits whose entries have left their lists."""
    owners: dict[str, Holders] = {}
    parties: tuple[Party, ...] = ()
    also_named: tuple[str, ...] = ()
    """People in the registers' answers who are no parties, such as officers who left long ago."""
    lists: tuple[ListVersion, ...] = ()
    researched: bool = True
    needs_acceptance: bool = False
    """The policy of the day wanted a person to accept every customer."""
    verification: Verification | None = None
    """The one that stood when it started."""
    rating: Rating = Rating()
    """What this run alone shows."""

    @property
    def had_outage(self) -> bool:
        return any(reason.code in OUTAGES for reason in self.reasons)


class Chosen(TimelineEntry):
    kind: Literal["choice"] = "choice"
    run_id: str
    candidate_id: str
    company: Registration | None
    next_run_id: str
    moved_to: str | None = None
    """Another customer, if the chosen company is not this one."""


class Decided(TimelineEntry, Decision):
    kind: Literal["decision"] = "decision"


class Cleared(TimelineEntry, Clearance):
    kind: Literal["clearance"] = "clearance"


class Withdrawn(TimelineEntry, Withdrawal):
    kind: Literal["withdrawal"] = "withdrawal"


class Dismissed(TimelineEntry, Dismissal):
    kind: Literal["dismissal"] = "dismissal"


class Reinstated(TimelineEntry, Reinstatement):
    kind: Literal["reinstatement"] = "reinstatement"


class Closed(TimelineEntry):
    kind: Literal["closure"] = "closure"
    reason: str


class Held(TimelineEntry):
    kind: Literal["hold"] = "hold"
    reason: str
    released: bool = False


class Assigned(TimelineEntry):
    kind: Literal["assignment"] = "assignment"
    case_id: str
    assignee: str | None
    assignee_name: str | None = None


class Noted(TimelineEntry):
    kind: Literal["note"] = "note"
    text: str


class Proposal(TimelineEntry):
    """An act that has no effect until a second person does the same."""

    kind: Literal["proposal"] = "proposal"
    act: ProposedAct
    ground: FourEyesAct
    run_id: str | None = None
    hit_id: str | None = None
    finding_id: str | None = None
    reason: str

    def is_about_the_same(self, other: "Proposal") -> bool:
        about = {"act", "run_id", "hit_id", "finding_id"}
        return self.model_dump(include=about) == other.model_dump(include=about)


class Declined(TimelineEntry):
    kind: Literal["proposal_declined"] = "proposal_declined"
    proposal: int
    reason: str


class Rated(TimelineEntry):
    kind: Literal["rating"] = "rating"
    level: RatingLevel
    reason: str


class Released(TimelineEntry):
    """Opens the case that monitoring held, or dismisses it as a source's fault."""

    kind: Literal["release"] = "release"
    reason: str
    dismissed: bool = False


class Attached(TimelineEntry, Attachment):
    kind: Literal["document"] = "document"


class Asked(TimelineEntry):
    kind: Literal["link"] = "link"
    token_hash: str
    expires_at: datetime
    wanted: tuple[str, ...]
    message: str | None = None


class LinkRevoked(TimelineEntry):
    kind: Literal["link_revoked"] = "link_revoked"
    reason: str


class Answered(TimelineEntry):
    kind: Literal["answer"] = "answer"
    people: tuple[DeclaredParty, ...] = ()
    """All who are declared after it. Empty if it named nobody."""
    left_out: tuple[str, ...] = ()
    """Those who were declared before, and whom it replaced."""
    message: str | None = None
    sent_digest: str


class Verified(TimelineEntry, Verification):
    kind: Literal["verification"] = "verification"
    reason: str
    sha256: str
    """The document's."""
    people: tuple[DeclaredParty, ...]


class VerificationWithdrawn(TimelineEntry):
    kind: Literal["verification_withdrawn"] = "verification_withdrawn"
    reason: str


class Erased(TimelineEntry):
    """The tombstone. It holds hashes, by which an earlier export can be recognised, and no names."""

    kind: Literal["erasure"] = "erasure"
    reason: str
    proposal: int | None = None
    proposed_by: str | None = None
    proposed_by_name: str | None = None
    is_demo: bool = False
    results: dict[str, str] = {}
    """Each run's id, with the SHA-256 of its result."""
    exports: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()


class Redacted(TimelineEntry):
    """What an erasure leaves of an earlier entry."""

    kind: Literal["redacted"] = "redacted"


AnyEntry = Annotated[
    RunEnded
    | Chosen
    | Decided
    | Cleared
    | Withdrawn
    | Dismissed
    | Reinstated
    | Closed
    | Held
    | Assigned
    | Noted
    | Rated
    | Released
    | Erased
    | Redacted
    | Proposal
    | Attached
    | Asked
    | LinkRevoked
    | Answered
    | Verified
    | VerificationWithdrawn
    | Declined,
    Field(discriminator="kind"),
]
