"""A customer and its case, as its timeline leaves them. Only an entry's `apply` changes them."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal, Self

from kyb.domain.actor import Actor
from kyb.domain.customer.asking import OpenLink
from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.concerns import CaseReason, Concern, ConcernState, Ending, Event, SeenHit, distinct
from kyb.domain.customer.dismissal import Dismissal, dismissal_of
from kyb.domain.customer.identity import is_same_company, traders_birth_date
from kyb.domain.customer.imported import Import
from kyb.domain.customer.owners import Holders
from kyb.domain.customer.reading import MAX_WATCHED
from kyb.domain.customer.reassessment import AppliedPolicy
from kyb.domain.customer.review import Clearance, Decision, Proposal
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.customer.verification import Verification
from kyb.domain.customer.watching import Watched
from kyb.domain.errors import Conflict
from kyb.domain.run import kinds
from kyb.domain.run.policy import FourEyesAct, Outcome, Policy, Risk, severity
from kyb.domain.run.rating import Rating
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.request import Business, DeclaredParty, Request, World
from kyb.domain.run.result import Cause, Registration, RunStatus
from kyb.domain.run.screening import ListVersion
from kyb.domain.value import LazyModel, Value, now

CustomerStatus = Literal["applicant", "active", "restricted", "rejected", "closed", "erased"]
CURRENT_STATUSES = ("applicant", "active", "restricted")
DECLARED_FIELDS = ("people", "trading_names", "entity_kind", "ends", "business")
CaseState = Literal["open", "waiting", "escalated", "closed"]


class LastScreened(Value):
    """By a run, or by one of monitoring's passes."""

    at: datetime
    lists: tuple[ListVersion, ...]
    run_id: str | None = None
    pass_id: str | None = None


class Named(LazyModel):
    """What a list shows of a customer beside each of its rows."""

    customer_id: str
    reference: str | None = None
    name: str = ""
    country: str = ""
    number: str | None = None
    other_names: tuple[str, ...] = ()
    """Every other name under which it was submitted, is registered or trades."""
    is_demo: bool = False
    latest_run_id: str | None = None
    last_entry: int = 0
    """The number of the timeline's newest entry."""
    proposals: tuple[Proposal, ...] = ()
    """Those that wait for a second person."""

    @property
    def world(self) -> World:
        return "demo" if self.is_demo else "real"

    @property
    def subject(self) -> Registration:
        return Registration(
            name=self.name, country=self.country, number=self.number, other_names=self.other_names
        )


class CaseConcern(Value):
    id: str
    code: str
    about: str | None = None
    state: ConcernState
    message: str
    ending: Ending | None = None


class Case(Named):
    case_id: str
    state: CaseState = "open"
    cause: Cause
    outcome: Outcome = "clear"
    """That of its worst open concern. A `clear` case only waits for a person to accept the customer."""
    risk: Risk = "low"
    reasons: tuple[str, ...] = ()
    """The codes of its open concerns, worst first. A closed case keeps those that it last had."""
    concerns: tuple[CaseConcern, ...] = ()
    """The open ones, worst first, and then those that ended in this case. The customer has them in full."""
    ready: bool = False
    """Nothing is left open."""
    run_ids: tuple[str, ...] = ()
    assignee: str | None = None
    assignee_name: str | None = None
    opened_at: datetime
    closed_at: datetime | None = None
    closed_as: str | None = None
    """`approved`, `rejected`, `closed` with the relationship, `checked` and clear, or `lapsed`."""
    waiting_until: datetime | None = None
    """When the link of a `waiting` case expires."""
    review_since: date | None = None
    """When a periodic review joined it."""
    was_high_risk: bool = False
    """At any time, by a concern or by the rating."""

    @property
    def has_link_expired(self) -> bool:
        return self.waiting_until is not None and self.waiting_until <= now()

    def is_assigned_to(self, actor: Actor) -> bool:
        """A colleague assigns a case by the name that they know, and its taker by their own id."""
        return self.assignee is not None and self.assignee.casefold() in (
            actor.id.casefold(),
            actor.name.casefold(),
        )


class CustomerSummary(Named):
    status: CustomerStatus = "applicant"
    rating: Rating = Rating.model_construct()
    reviewed_on: date | None = None
    """The day of its first run, or of its last periodic review."""
    review_by: date | None = None
    """The next review's day as it was imported. No policy makes it later."""
    next_review_on: date | None = None
    held_since: datetime | None = None
    """Monitoring has found reasons for a case, and has not opened it yet."""
    ended_on: date | None = None
    """When it was closed or rejected."""
    retain_until: date | None = None
    on_hold: bool = False
    """Under a legal hold."""
    open_case_id: str | None = None
    created_at: datetime | None = None

    def under(self, policy: Policy) -> Self:
        """These dates are never stored, so that a change of policy reaches every customer."""
        dated = self.model_copy()
        if self.ended_on:
            dated.retain_until = policy.retention.until(self.ended_on)
        if self.reviewed_on and self.is_current:
            dated.next_review_on = policy.reviews.due_on(self.rating.level, self.reviewed_on, self.review_by)
        return dated

    @property
    def is_current(self) -> bool:
        return self.status in CURRENT_STATUSES

    @property
    def is_watched(self) -> bool:
        return self.is_current and self.world == "real"

    def summary(self) -> "CustomerSummary":
        return CustomerSummary(**{field: getattr(self, field) for field in CustomerSummary.model_fields})


class CustomerDetails(CustomerSummary):
    """What the rules work on and the API shows alike."""

    company: Registration | None = None
    """None until a register has identified it."""
    people: tuple[DeclaredParty, ...] = ()
    entity_kind: kinds.EntityKind = "company"
    """As declared. A run's ownership has the register's word for it."""
    ends: kinds.Ending | None = None
    business: Business | None = None
    trading_names: tuple[str, ...] = ()
    documents: tuple[Attachment, ...] = ()
    link: OpenLink | None = None
    """The one that waits for an answer. It may have expired."""
    verification: Verification | None = None
    lapse: str | None = None
    """Why the last verification no longer stands."""
    clearances: tuple[Clearance, ...] = ()
    """Those that have not been withdrawn."""
    dismissals: tuple[Dismissal, ...] = ()
    """Those whose findings have not been reinstated."""
    rejection: Decision | None = None
    """Until it is overturned."""
    true_matches: tuple[TrueMatch, ...] = ()
    """While there is one, the customer is restricted."""
    closed_at: datetime | None = None
    """When the relationship was ended, until it is reopened."""
    last_screened: LastScreened | None = None
    imported: Import | None = None

    @property
    def subject(self) -> Registration:
        return super().subject.model_copy(update={"born": traders_birth_date(self.entity_kind, self.people)})

    @property
    def can_be_verified(self) -> bool:
        """It has declared somebody, or why there is nobody."""
        return bool(self.people or self.ends or kinds.kind(self.entity_kind).ends)

    def changed_by(self, request: Request, subject: Registration) -> dict[str, object]:
        """The declared fields that a request about this subject replaces. The rest are inherited."""
        changes: dict[str, object] = {}
        if self.name and not is_same_company(self.subject, subject):
            changes = {"entity_kind": "company", "ends": None}
        elif self.people and request.people and request.people != self.people:
            # It said why there was nobody besides the earlier people.
            changes = {"ends": None}
        stated = request.model_dump(include=set(DECLARED_FIELDS), exclude_defaults=True)
        return changes | {field: getattr(request, field) for field, value in stated.items() if value}

    @property
    def was_rated_high(self) -> bool:
        """By a person or an import, for reasons that no run can see."""
        came_in_high = self.imported is not None and self.imported.rating == "high"
        return came_in_high or (self.rating.level == "high" and self.rating.set_by is not None)

    @property
    def is_barred(self) -> bool:
        """Whoever is linked to it should know."""
        return bool(self.rejection or self.true_matches)

    @property
    def own_true_matches(self) -> list[TrueMatch]:
        """Without the copies of those that were confirmed under another reference."""
        return [match for match in self.true_matches if match.customer_id == self.customer_id]

    def true_match_of(self, hit_id: str | None) -> TrueMatch | None:
        return next((match for match in self.true_matches if match.hit_id == hit_id), None)

    def clearance_of(self, bases: tuple[str, ...] | set[str]) -> Clearance | None:
        """The clearance that stands for a hit with these bases."""
        return next((it for it in reversed(self.clearances) if it.basis in bases), None)

    def is_cleared(self, hit: SeenHit) -> bool:
        return self.clearance_of(hit.bases) is not None

    def is_decided(self, hit: SeenHit) -> bool:
        return self.is_cleared(hit) or self.true_match_of(hit.hit_id) is not None

    def has_fallen(self, reason: CaseReason) -> bool:
        """Whether all that it rests on has been cleared, confirmed or dismissed."""
        if dismissal_of(reason.seen_finding, self.dismissals):
            return True
        if reason.code == Code.true_match:
            return self.true_match_of(reason.about) is not None
        if reason.code == Code.true_match_delisted:
            return self.true_match_of(reason.about) is None
        return bool(reason.hits) and all(map(self.is_decided, reason.hits))


class RunMark(Value):
    run_id: str
    entry: int
    started_at: datetime
    status: RunStatus


class RunMarks(LazyModel):
    """The few runs that later ones build on."""

    first: RunMark
    latest: RunMark
    """The last to start."""
    last_entry: int
    last_ended_at: datetime
    """Both are of the last to end."""
    to_repeat: str
    """The last whose request led to the company, since a later one may be mistyped."""
    completed: RunMark | None = None
    completed_in_full: RunMark | None = None
    """Not a recheck that was spared its research."""
    researched: RunMark | None = None
    """The one whose research stands."""
    outage_since: datetime | None = None
    read_again: bool = False
    """What the last recheck read was dismissed as a source's fault."""
    raised_hits: tuple[str, ...] = ()
    """The clearance bases of the latest run's hits."""
    lists: dict[str, str] = {}
    """The version of each list against which the latest run screened everyone who is watched."""


class Customer(CustomerDetails):
    """It does not grow with the timeline, so a snapshot of it is all that an entry needs."""

    concerns: dict[str, Concern] = {}
    case: Case | None = None
    """The newest, open or closed."""
    case_count: int = 0
    watched: dict[str, Watched] = {}
    document_names: tuple[str, ...] = ()
    """Watched too, but a run screens them as part of their documents."""
    messages: tuple[str, ...] = ()
    """Those of its last answers, whose names a run screens."""
    unread_message: int | None = None
    """The entry of an answer whose message needs a reader, until a run has seen to that."""
    check_due_since: datetime | None = None
    """When the last document came that calls for a run."""
    documents_read: tuple[str, ...] = ()
    """The ids of those that code could not read in full, and for which a person has answered."""
    runs: RunMarks | None = None
    accepted_owners: dict[str, Holders] = {}
    declared_at: dict[str, datetime] = {}
    """When the requests that gave `people` and the other declared fields were made."""
    was_verified: bool = False
    applied_policy: AppliedPolicy | None = None
    legal_hold: Ending | None = None
    needs_two: dict[str, FourEyesAct] = {}
    """What has been proposed and not done, with the ground. It takes two people whatever happens next."""
    also_rejected: tuple[Registration, ...] = ()
    """Other companies that were rejected on a timeline from before a customer was one company for life."""

    @property
    def is_established(self) -> bool:
        """From then on it is this one company."""
        # An import is taken at its word, unless a register could not tell which company it meant.
        if self.imported and not any(it.kind.has(Trait.UNIDENTIFIED) for it in self.unresolved):
            return True
        return self.company is not None or self.was_verified or bool(self.true_matches)

    @property
    def is_ambiguous(self) -> bool:
        """It could be any of several namesakes."""
        needs_input = self.runs is not None and self.runs.latest.status == "needs_input"
        return needs_input and self.company is None and not self.was_verified

    @property
    def unread_documents(self) -> list[Attachment]:
        unread = [
            it for it in self.documents if it.needs_a_reader and it.document_id not in self.documents_read
        ]
        if self.verification:
            unread = [it for it in unread if it.document_id != self.verification.document_id]
        # Those from before documents were screened were in the file on which the customer was accepted.
        return [it for it in unread if it.screening or self.status == "applicant"]

    def has_document_unseen_by(self, started_at: datetime) -> bool:
        """Whether a run that started then is too old for a document that calls for one."""
        return self.check_due_since is not None and started_at < self.check_due_since

    def watch_names(self, names: Iterable[str]) -> None:
        self.document_names = tuple(dict.fromkeys((*self.document_names, *names)))[:MAX_WATCHED]

    def mark_read(self, *document_ids: str) -> None:
        self.documents_read = tuple(dict.fromkeys((*self.documents_read, *document_ids)))

    @property
    def was_rejected_unread(self) -> bool:
        """Its register did not answer, so nobody knows yet to whom it is linked."""
        return self.status == "rejected" and self.runs is not None and self.runs.outage_since is not None

    @property
    def open_case(self) -> Case | None:
        return self.case if self.open_case_id else None

    @property
    def is_escalated(self) -> bool:
        return self.open_case is not None and self.open_case.state == "escalated"

    @property
    def unresolved(self) -> list[Concern]:
        """The open concerns, worst first."""
        still_open = (concern for concern in self.concerns.values() if concern.is_open)
        return sorted(still_open, key=lambda it: severity(it.outcome, it.risk), reverse=True)

    def require_runs(self) -> RunMarks:
        if self.runs is None:
            raise LookupError(f"Customer {self.customer_id} has no run.")
        return self.runs

    @property
    def awaits_first_run(self) -> bool:
        """It has just been imported."""
        return self.runs is not None and self.runs.latest.status == "queued"

    def refuse_before_first_run(self) -> None:
        if self.awaits_first_run:
            raise Conflict(f"This customer's first check, run {self.latest_run_id}, has not ended yet.")

    def meet(self, event: Event, entry: Ending) -> None:
        for concern in self.concerns.values():
            concern.meet(event, entry)

    def raise_concern(self, reason: CaseReason, cause: Cause, entry: Ending, known: Concern | None) -> None:
        """`known` is the same concern as it stood. It keeps its state, and takes on the latest wording."""
        concern = Concern(**dict(reason), id=reason.concern_id, cause=cause, last_run_id=reason.run_id)
        if known and known.is_open:
            concern.state, concern.cause, concern.opened_in = "open", known.cause, known.opened_in
            if concern.kind.nature != "unknown":
                concern.run_id = known.run_id
            concern.hits = distinct((*known.hits, *reason.hits))
        elif known and known.state == "accepted" and not known.is_outgrown_by(reason):
            concern.state, concern.ending, concern.seen_finding = "accepted", known.ending, known.seen_finding
        concern.meet("raised", entry)
        if self.has_fallen(concern):
            concern.meet("cleared", entry)
        if known and known.id != concern.id:
            del self.concerns[known.id]
        self.concerns[concern.id] = concern

    def reconsider(self, entry: Ending) -> list[Concern]:
        """After the clearances or the dismissals have changed. Gives the concerns that are open again."""
        reopened = []
        for concern in self.concerns.values():
            if self.has_fallen(concern):
                concern.meet("cleared", entry)
            elif concern.state == "settled" and (concern.hits or concern.seen_finding):
                concern.meet("reopened", entry)
                reopened.append(concern)
        return reopened

    def restrict(self, matches: Iterable[TrueMatch]) -> None:
        """A true match overrules a clearance of the same hit. `cases.settle` keeps the status."""
        for match in matches:
            if not self.true_match_of(match.hit_id):
                self.true_matches = (*self.true_matches, match)
                self.clearances = tuple(each for each in self.clearances if each.hit_id != match.hit_id)
                high = {"level": "high", "set_by": match.by_name or match.by, "reason": "A true match."}
                self.rating = self.rating.model_copy(update=high)

    def refuse_if_restricted(self, what: str) -> None:
        if self.true_matches:
            raise Conflict(
                f"This customer is restricted, since {self.true_matches[0]}. "
                f"It cannot be {what} unless that is lifted first."
            )

    def reopen(self, entry: Ending) -> None:
        """A closed customer applies anew. A rejection outlasts that."""
        self.closed_at = None
        if self.rejection:
            self.status = "rejected"
        else:
            self.status, self.ended_on = "applicant", None
            self.meet("renewed", entry)

    def keep_acceptance_for_two(self) -> None:
        """One person has taken a high risk away, and a later check must not finish what they could not."""
        if self.status == "applicant" and self.open_case and self.open_case.was_high_risk:
            self.needs_two.setdefault("approve", "approve_high_risk")

    def end_verification(self, why: str) -> None:
        if self.verification:
            self.verification, self.lapse = None, why
