"""A customer as its timeline leaves it. Only an entry's `apply` changes it."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.concerns import CaseReason, Concern, Ending, Event, distinct
from kyb.domain.customer.details import CustomerDetails
from kyb.domain.customer.owners import Holders
from kyb.domain.customer.reading import MAX_WATCHED, MAX_WATCHED_EACH, Typed, watched_party
from kyb.domain.customer.reassessment import AppliedPolicy
from kyb.domain.customer.summary import Case
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.customer.watching import Watched
from kyb.domain.errors import Conflict
from kyb.domain.run.party import Party
from kyb.domain.run.policy import FourEyesAct, severity
from kyb.domain.run.reasons import Trait
from kyb.domain.run.result import Cause, Registration, RunStatus
from kyb.domain.value import LazyModel, Value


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
    typed: tuple[Typed, ...] = ()
    """So are these, which a run screens even once the words have been replaced."""
    messages: tuple[str, ...] = ()
    """Those of its last answers, whose names a run screens."""
    unread_message: int | None = None
    """The entry of an answer whose message needs a reader, until a run has seen to that."""
    check_due_since: datetime | None = None
    """When the last document came that calls for a run."""
    documents_read: tuple[str, ...] = ()
    """The ids of those for which a person has answered."""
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

    @property
    def has_unwatched_names(self) -> bool:
        """A limit was reached, so only a run screens all of them."""
        is_full = len(self.document_names) >= MAX_WATCHED or len(self.typed) >= MAX_WATCHED_EACH
        return is_full or any(document.unwatched_names for document in self.documents)

    @property
    def watched_parties(self) -> list[Party]:
        """Without the names in its documents."""
        typed = dict.fromkeys(named.name for named in self.typed)
        return [*(it.party for it in self.watched.values()), *map(watched_party, typed)]

    def watch_in_documents(self, names: Iterable[str], screened_on: Mapping[str, str]) -> None:
        """`screened_on` has the version of each list against which these names were screened."""
        self.document_names = tuple(dict.fromkeys((*self.document_names, *names)))[:MAX_WATCHED]
        # A list can return to the version that the latest run used, and a pass would then skip the names.
        if self.runs:
            self.runs.lists = {
                name: it for name, it in self.runs.lists.items() if screened_on.get(name) == it
            }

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
