"""A run's entry on the timeline, and what it does to its customer."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from kyb.domain.customer import watching
from kyb.domain.customer.after_import import honour_import
from kyb.domain.customer.concerns import CaseReason, Concern, SeenHit, distinct
from kyb.domain.customer.details import LastScreened
from kyb.domain.customer.entry import Entry, Move
from kyb.domain.customer.identity import is_same_company, subject_of
from kyb.domain.customer.naming import names_behind
from kyb.domain.customer.owners import Holders
from kyb.domain.customer.reading import MAX_WATCHED_EACH, Typed
from kyb.domain.customer.review import Clearance
from kyb.domain.customer.state import Customer, RunMark, RunMarks
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.customer.verification import Verification
from kyb.domain.identity.names import compare_company_names
from kyb.domain.run.party import Party
from kyb.domain.run.policy import Outcome, Risk
from kyb.domain.run.rating import Rating, after_run
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason
from kyb.domain.run.request import Request
from kyb.domain.run.result import Cause, Registration, RunStatus
from kyb.domain.run.screening import ListVersion
from kyb.domain.run.verdict import verdict_of
from kyb.domain.sources import is_own_list


class RunEnded(Entry):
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
    remembered: tuple[str, ...] = ()
    """The keys of the watched parties that it screened although nobody named them this time."""
    typed: tuple[Typed, ...] = Field((), exclude_if=lambda names: not names)
    """The new names in the customer's own words. They are watched as a document's are."""
    also_named: tuple[str, ...] = ()
    """People in the registers' replies who are no parties, such as officers who left long ago."""
    lists: tuple[ListVersion, ...] = ()
    researched: bool = True
    needs_acceptance: bool = False
    """The policy of the day wanted a person to accept every customer."""
    verification: Verification | None = None
    """The one that stood when it started."""
    rating: Rating = Rating.model_construct()
    """What this run alone shows."""
    reference_holder: str | None = None
    """The other customer to whom the request's reference belongs."""
    true_matches: tuple[TrueMatch, ...] = ()
    """Those that stood for the same company under another reference."""
    imported_clearances: tuple[Clearance, ...] = ()
    """For the hits that the customer's import had named as cleared."""
    asked_official_register: bool = False
    """The country's own register answered, and not merely an aggregator."""
    is_overtaken: bool = False
    """The customer had moved on by its end. It adds what it found, and resolves nothing."""

    @property
    def subject(self) -> Registration:
        return subject_of(self.request, self.company)

    @property
    def had_outage(self) -> bool:
        return any(reason.kind.has(Trait.OUTAGE) for reason in self.reasons)

    def sentence(self) -> str:
        verdict = verdict_of(self.status, self.outcome).headline.lower()
        return f"Finished run {self.run_id} ({self.cause.replace('_', ' ')}): {verdict}."

    def introduces(self) -> dict[str, str]:
        started = self.started_at.astimezone(UTC)
        own = {self.run_id: f"the check of {started.day} {started:%b %Y, %H:%M} UTC"}
        return own | {hit.hit_id: hit.title for hit in self.hits} | names_behind(self.reasons)

    def apply(self, customer: Customer) -> Move | None:
        open_before = {concern.id for concern in customer.unresolved}
        was_worked_on = _was_worked_on(customer)
        declared = customer.changed_by(self.request, self.subject)
        if not self.is_overtaken:
            if is_renamed(customer, self.request):
                customer.end_verification("The company's name changed.")
            _renew(customer, self)
            _describe(customer, self)
            _resolve(customer, self)
        if self.true_matches and not customer.closed_at:
            customer.restrict(self.true_matches)
            customer.reconsider(self.ending)
        _declare(customer, self, declared)
        _watch(customer, self)
        for reason in self.reasons:
            _raise(customer, self, reason)
        if self.status != "failed":
            customer.unread_message = None
        if customer.imported:
            honour_import(customer, customer.imported, self)
        _reconsider_verification(customer, self)
        _mark(customer, self)
        customer.rating = after_run(customer.rating, self.rating)

        new = [concern for concern in customer.unresolved if concern.id not in open_before]
        if customer.open_case and any(concern.outcome == "review" for concern in new):
            # The link still works, but this cannot wait for the customer.
            customer.open_case.waiting_until = None
        is_unchanged = not new and len(customer.unresolved) == len(open_before) and not was_worked_on
        if self._leaves_case_alone(customer, is_unchanged):
            return None
        customer.proposals = ()
        awaits_acceptance = self.needs_acceptance and customer.status == "applicant"
        if awaits_acceptance or (self.is_overtaken and was_worked_on and customer.open_case):
            return Move("raised", self.run_id, self.cause)
        return Move("checked", self.run_id, self.cause, {} if self.is_overtaken else self.owners)

    def _leaves_case_alone(self, customer: Customer, is_unchanged: bool) -> bool:
        """A recheck with nothing to add stays out of the open case, and a scheduled run opens none by itself.

        Its pass opens the case, once it knows that this is not one of very many.
        """
        if self.cause in ("import", "recheck") and not customer.is_current:
            return True
        if customer.open_case:
            return self.cause == "recheck" and is_unchanged
        is_scheduled = self.cause in ("recheck", "periodic_review") and customer.is_watched
        is_urgent = any(concern.kind.has(Trait.URGENT) for concern in customer.unresolved)
        return is_scheduled and bool(customer.unresolved) and not is_urgent


def known_as(customer: Customer, reason: Reason) -> Concern | None:
    """A concern from before reasons said what they are about is known again by its words."""
    if concern := customer.concerns.get(reason.concern_id):
        return concern
    worded = customer.concerns.get(reason.model_copy(update={"about": None}).concern_id)
    return worded if worded and (worded.source_url == reason.source_url or not reason.about) else None


def missed_by(run: RunEnded, customer: Customer) -> list[Concern]:
    """The concerns that the run could have raised, and did not."""
    raised = {concern.id for reason in run.reasons if (concern := known_as(customer, reason))}
    has_new_gap = any(
        reason.kind.nature == "unknown" and not is_accepted(customer, reason) and not reason.is_echo
        for reason in run.reasons
    )
    saw_everything = not (run.had_outage or has_new_gap)

    def could_have_raised(concern: Concern) -> bool:
        if concern.is_open:
            return run.researched or concern.code != Code.research_incomplete
        if saw_everything:
            return not concern.kind.has(Trait.RESEARCH)
        return concern.kind.has(Trait.OUTAGE)

    return [it for it in customer.concerns.values() if it.id not in raised and could_have_raised(it)]


def is_accepted(customer: Customer, reason: Reason) -> bool:
    concern = known_as(customer, reason)
    return concern is not None and concern.state == "accepted"


def is_renamed(customer: Customer, request: Request) -> bool:
    """With no register to tie a name to a number, a verification holds only for the name that it saw."""
    return customer.company is None and compare_company_names(customer.name, request.name) == "different"


def _was_worked_on(customer: Customer) -> bool:
    """Whether a person has settled a concern since the last run ended."""
    since = customer.runs.last_entry if customer.runs else 0
    settled = (it.ending for it in customer.concerns.values() if it.state == "settled" and it.ending)
    return any(ending.entry > since for ending in settled)


def _renew(customer: Customer, run: RunEnded) -> None:
    """An approval lasts until the periodic review. A closed customer who asks again applies anew."""
    if customer.status == "erased":
        customer.status = "applicant"
    if run.cause == "periodic_review":
        customer.meet("renewed", run.ending)
    elif run.cause == "request" and customer.closed_at and run.started_at >= customer.closed_at:
        customer.reopen(run.ending)


def _describe(customer: Customer, run: RunEnded) -> None:
    known = customer.subject if is_same_company(customer.subject, run.subject) else run.subject
    customer.company = run.company or customer.company
    subject = customer.company or run.request
    # A verification holds for the name that it saw, which a vaguer one must not replace.
    if customer.company or customer.verification is None:
        customer.name = subject.name
    customer.other_names = (*customer.other_names, known.name)
    customer.number = subject.number or known.number
    # A request that leaves out the state must not make the customer a company of any state.
    customer.country = subject.country if customer.company else max(subject.country, known.country, key=len)
    if customer.runs is None and run.reference_holder is None:
        customer.reference = run.request.reference
    customer.latest_run_id = run.run_id
    is_review = run.cause == "periodic_review" and not run.had_outage
    if customer.reviewed_on is None or is_review:
        customer.reviewed_on, customer.review_by = run.started_at.date(), None


def _resolve(customer: Customer, run: RunEnded) -> None:
    for concern in missed_by(run, customer):
        concern.meet("missed", run.ending)
    seen_now = {hit.hit_id: hit for hit in run.hits}
    for concern in customer.unresolved:
        listed = [seen_now.get(hit.hit_id, hit) for hit in concern.hits if hit.hit_id not in run.delisted]
        if listed:
            concern.hits = distinct(listed)
        elif concern.hits:
            concern.meet("voided", run.ending)
            # One person can take an entry off a list of the firm's own.
            if run.is_unseconded and any(is_own_list(hit.list) for hit in concern.hits):
                customer.keep_acceptance_for_two()
        if customer.has_fallen(concern):
            concern.meet("cleared", run.ending)


def _raise(customer: Customer, run: RunEnded, reason: CaseReason) -> None:
    if reason.is_echo or (run.is_overtaken and reason.kind.nature == "unknown"):
        return
    customer.raise_concern(reason, run.cause, run.ending, known_as(customer, reason))


def _declare(customer: Customer, run: RunEnded, declared: dict[str, object]) -> None:
    """Of the requests and answers that gave a field, the newest stands."""
    for field, given in declared.items():
        if run.started_at >= customer.declared_at.get(field, run.started_at):
            setattr(customer, field, given)
            customer.declared_at[field] = run.started_at
    customer.company = customer.company or run.company
    subject = run.subject
    names = (*customer.other_names, subject.name, *subject.other_names, *run.request.trading_names)
    customer.other_names = tuple(name for name in dict.fromkeys(names) if name != customer.name)


def _watch(customer: Customer, run: RunEnded) -> None:
    """A run that failed before its screening has no parties, and whom it declared is watched all the same."""
    day = run.at.date()
    guesses_last = sorted(dict.fromkeys((*customer.typed, *run.typed)), key=lambda it: it.standing == "guess")
    customer.typed = tuple(guesses_last[:MAX_WATCHED_EACH])
    watched = watching.with_screened(customer.watched, run.parties, set(run.remembered), day)
    if not run.parties:
        watched = watching.with_declared(watched, run.request.parties, day)
    with_hits = (it for it in customer.concerns.values() if it.state != "settled")
    kept = [hit.party_name for concern in with_hits for hit in concern.hits]
    kept += (match.party_name for match in customer.true_matches)
    customer.watched = watching.without_lapsed(watched, [*kept, *(it.name for it in customer.people)], day)
    declared = {watching.key_of(party) for party in run.request.parties} if run.parties else set()
    for concern in customer.unresolved:
        if concern.code == Code.party_not_screened and concern.about in declared:
            concern.meet("voided", run.ending)


def _reconsider_verification(customer: Customer, run: RunEnded) -> None:
    standing = customer.verification
    if standing is None:
        return
    is_contradicted = any(
        reason.code == Code.ownership_discrepancy and not is_accepted(customer, reason)
        for reason in run.reasons
    )
    if not standing.covers(customer):
        customer.end_verification("The declared people changed.")
    elif standing.at < run.started_at and run.verification is None:
        customer.end_verification("The periodic review fell due.")
    elif is_contradicted and run.verification == standing:
        customer.end_verification("A register contradicts the declared people.")


def _mark(customer: Customer, run: RunEnded) -> None:
    mark = RunMark(run_id=run.run_id, entry=run.number, started_at=run.started_at, status=run.status)
    if customer.runs is None:
        customer.runs = RunMarks(
            first=mark, latest=mark, last_entry=run.number, last_ended_at=run.at, to_repeat=run.run_id
        )
        customer.created_at, customer.is_demo = run.started_at, run.request.is_demo
    marks = customer.runs
    marks.last_entry, marks.last_ended_at, marks.read_again = run.number, run.at, False
    marks.outage_since = (marks.outage_since or run.started_at) if run.had_outage else None
    if run.researched:
        marks.researched = mark
    if any(used.version for used in run.lists):
        customer.last_screened = LastScreened(at=run.at, run_id=run.run_id, lists=run.lists)
    screened = {*map(watching.key_of, run.parties), *run.remembered}
    has_screened_all = not run.is_overtaken and screened >= customer.watched.keys()
    marks.lists = {used.list: used.version for used in run.lists if used.version and has_screened_all}
    if run.is_overtaken:
        return
    marks.latest = mark
    raised = (hit for hit in run.hits if hit.status != "discounted")
    marks.raised_hits = tuple(sorted({basis for hit in raised for basis in hit.bases}))
    if run.company or customer.company is None:
        marks.to_repeat = run.run_id
    if run.status == "completed":
        marks.completed = mark
        if run.researched or run.cause != "recheck":
            marks.completed_in_full = mark
