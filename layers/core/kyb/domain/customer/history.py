"""What a customer's past gives a run: whom it inherits, and reasons. History never takes a reason away."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime

from kyb.domain.customer import watching
from kyb.domain.customer.concerns import Concern
from kyb.domain.customer.details import DECLARED_FIELDS
from kyb.domain.customer.identity import is_same_company, is_surely_same_company
from kyb.domain.customer.owners import owner_changes
from kyb.domain.customer.run_ended import RunEnded, missed_by
from kyb.domain.customer.state import Customer
from kyb.domain.customer.true_match import TrueMatch
from kyb.domain.customer.verification import Verification
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.party import Party
from kyb.domain.run.rating import after_run
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Reason
from kyb.domain.run.request import Request
from kyb.domain.run.result import Cause, Registration
from kyb.domain.value import digest


def inherited(request: Request, customer: Customer, subject: Registration) -> Request:
    """A request that leaves out the people, or another declared field, has the customer's."""
    return request.model_copy(update=declared_by(customer, request) | customer.changed_by(request, subject))


def declared_by(customer: Customer, request: Request) -> dict[str, object]:
    """The customer's declared fields, as this request can carry them."""
    owned = {request.name.casefold()} | {it.name.casefold() for it in customer.people if it.kind == "company"}
    # `owns` may name the company as an earlier request spelt it.
    people = tuple(
        party.model_copy(update={"owns": None})
        if party.owns and party.owns.casefold() not in owned
        else party
        for party in customer.people
    )
    return {field: getattr(customer, field) for field in DECLARED_FIELDS} | {"people": people}


def standing_verification(customer: Customer, cause: Cause, started_at: datetime) -> Verification | None:
    """The one that a run may rest on. An overdue review does not end one that was made since it fell due."""
    verification, due_on = customer.verification, customer.next_review_on
    if verification is None:
        return None
    is_overdue = due_on is not None and verification.at.date() < due_on <= started_at.date()
    return None if cause == "periodic_review" or is_overdue else verification


def history_reasons(customer: Customer, run: RunEnded, just_declared: Iterable[Party]) -> Iterator[Reason]:
    """`just_declared` are the people of the customer's other runs that have not ended."""
    yield from map(true_match_reason, customer.true_matches)
    for match in customer.own_true_matches:
        if match.hit_id in run.delisted:
            message = f"Entry {match.entry_id}, the true match of {match.party_name}, has left {match.list}."
            yield Reason(code=Code.true_match_delisted, about=match.hit_id, message=message)
    if customer.rejection and not customer.true_matches:
        yield rejection_reason(customer, customer)
    if run.reference_holder:
        message = f"The reference belongs to another company, customer {run.reference_holder}."
        yield Reason(code=Code.reference_reused, about=run.reference_holder, message=message)
    accepted = {it.kind for it in customer.concerns.values() if it.state == "accepted"}
    had_gap = any(code.has(Trait.GAP) for code in accepted)
    took_its_word = Code.ownership_declared_only in accepted
    if customer.imported and not customer.imported.is_read:
        # Owners who are read for the first time are compared with the imported ones instead.
        had_gap = False
    if changes := owner_changes(
        customer.accepted_owners, run.owners, had_gap=had_gap, took_its_word=took_its_word
    ):
        message = f"Since the owners were last accepted: {'; '.join(changes)}."
        held = sorted((key, holders.model_dump()["holders"]) for key, holders in run.owners.items())
        yield Reason(code=Code.owners_changed, about=digest(held)[:12], message=message)
    if run.cause == "periodic_review" and after_run(customer.rating, run.rating).level == "high":
        message = "A customer with a high rating is due for its review."
        yield Reason(code=Code.periodic_review_due, about=SUBJECT, message=message)
    if run.verification and run.verification != customer.verification:
        message = "The verification that this run rested on was withdrawn or replaced while it ran."
        yield Reason(code=Code.ownership_declared_only, about=run.run_id, message=message)
    yield from _unseen_documents(customer, run)
    yield from _unread_message(customer, run)
    yield from _unscreened(customer, run, just_declared)
    if customer.rejection is None:
        for concern in _still_open(customer, run):
            message = f"Nobody has decided on what run {concern.run_id} found: {concern.message}"
            yield Reason(code=Code.earlier_finding_open, message=message, source_url=concern.source_url)


def twin_reasons(customer: Customer, run: RunEnded, twins: Sequence[Customer]) -> Iterator[Reason]:
    """What is known of the same company under other references."""
    shown = {reason.concern_id for reason in run.reasons}
    yield from map(true_match_reason, matches_of_twins(customer, twins))
    for twin in twins:
        # A restriction is the graver news, and a restricted customer stays watched for what is new.
        if twin.true_matches and customer.true_matches:
            continue
        if was_rejected_as(twin, run.subject):
            yield rejection_reason(twin, customer)
            continue
        if not is_surely_same_company(twin.subject, run.subject):
            continue
        handle = twin.reference or twin.customer_id
        if awaits_approver(twin) and customer.status != "active":
            message = f"The same company waits for an approver's decision as customer {handle}."
            yield Reason(code=Code.earlier_finding_open, about=twin.customer_id, message=message)
        elif twin.was_rated_high and customer.status != "active" and not customer.was_rated_high:
            message = f"A person has rated the same company high as customer {handle}."
            yield Reason(code=Code.earlier_finding_open, about=twin.customer_id, message=message)
        yield from undecided_reasons(twin, customer, shown)


def undecided_reasons(twin: Customer, customer: Customer, shown: Collection[str] = ()) -> Iterator[Reason]:
    """The twin's findings, but for those that the customer has had, or that its run has just `shown`."""
    for concern in undecided_findings(twin):
        if not (concern.id in shown or concern.id in customer.concerns or customer.has_fallen(concern)):
            found = f"what run {concern.run_id} found as customer {twin.reference or twin.customer_id}"
            yield Reason(
                code=Code.earlier_finding_open,
                about=concern.id,
                message=f"Nobody has decided on {found}: {concern.message}",
                source_url=concern.source_url,
            )


def correction_reasons(mistaken: Customer) -> Iterator[Reason]:
    """A corrected choice takes the declaration along. The rest of what the applicant gave cannot follow."""
    declared = (it.party for it in mistaken.watched.values() if it.party.is_declared)
    replaced = watching.not_among(declared, (party.as_party() for party in mistaken.people))
    left = {"a rejection": mistaken.rejection, "documents": mistaken.documents, "earlier people": replaced}
    if what := " and ".join(name for name, there in left.items() if there):
        yield Reason(
            code=Code.companies_mixed,
            about=mistaken.customer_id,
            message=f"This applicant was first taken for customer {mistaken.customer_id}, which has {what}.",
            next_action="Read that customer's timeline, and decide whether it bears on this one.",
        )


def matches_of_twins(customer: Customer, twins: Iterable[Customer]) -> tuple[TrueMatch, ...]:
    """Those that it lacks. A twin's own copies are left out: one may have been lifted a moment ago."""
    confirmed = (it for twin in twins for it in twin.own_true_matches)
    return tuple(match for match in confirmed if not customer.true_match_of(match.hit_id))


def true_match_reason(match: TrueMatch) -> Reason:
    message = f"{match}, as confirmed on {match.at.date()} in run {match.run_id}."
    return Reason(code=Code.true_match, about=match.hit_id, message=message)


def is_twin(other: Customer, customer: Customer, subject: Registration) -> bool:
    """Whether the other customer is, or was rejected as, the company that this one is."""
    if other.runs is None or other.customer_id == customer.customer_id or other.world != customer.world:
        return False
    if other.is_ambiguous:
        # It could be any of the namesakes, so it tells nothing of one that was a customer before it.
        was_first = customer.runs and customer.runs.first.started_at < other.runs.first.started_at
        if was_first:
            return False
    return is_same_company(other.subject, subject) or was_rejected_as(other, subject)


def was_rejected_as(customer: Customer, subject: Registration) -> bool:
    rejected = (*customer.also_rejected, *([customer.subject] if customer.rejection else ()))
    return any(is_same_company(company, subject) for company in rejected)


def undecided_findings(customer: Customer) -> list[Concern]:
    found = (concern for concern in customer.unresolved if concern.kind.nature in ("found", "note"))
    return [it for it in found if it.kind.has(Trait.BY_REQUEST) or not it.kind.has(Trait.HISTORY)]


def awaits_approver(customer: Customer) -> bool:
    return customer.is_escalated or "approve" in customer.needs_two


def rejection_reason(rejected: Customer, customer: Customer) -> Reason:
    under = "" if rejected is customer else f" as customer {rejected.reference or rejected.customer_id}"
    rejection = rejected.rejection
    if rejection is None:
        message = f"This company was rejected{under}."
        return Reason(code=Code.previously_rejected, about=rejected.customer_id, message=message)
    when = f"{rejection.at:%Y-%m-%d at %H:%M:%S} UTC"
    return Reason(
        code=Code.previously_rejected,
        about=digest(rejected.customer_id, rejection.at)[:12],
        message=f"{rejected.name} was rejected{under} on {when}, in run {rejection.run_id}.",
    )


def _unseen_documents(customer: Customer, run: RunEnded) -> Iterator[Reason]:
    for document in customer.unread_documents:
        why = document.note or document.screening_note
        message = f"Nobody has read all of document {document.document_id}. {why}"
        yield Reason(code=Code.document_not_read, about=document.document_id, message=message)
    if customer.has_document_unseen_by(run.started_at):
        message = "A document was attached while this run was under way, and has a run of its own."
        yield Reason(code=Code.party_not_screened, about="documents", message=message, retryable=True)


def _unread_message(customer: Customer, run: RunEnded) -> Iterator[Reason]:
    """Unless the run finds a concern of the open case again that only a person or a document can end."""
    if customer.unread_message is None:
        return
    missed = missed_by(run, customer)
    lasting = (it for it in customer.unresolved if it.kind.nature != "unknown" or it.kind.has(Trait.ASKS))
    if customer.open_case is None or all(concern in missed for concern in lasting):
        message = "The customer has answered with a message, which nobody has read."
        yield Reason(code=Code.message_not_read, about=str(customer.unread_message), message=message)


def _unscreened(customer: Customer, run: RunEnded, just_declared: Iterable[Party]) -> Iterator[Reason]:
    """Whoever was declared after this run's screening."""
    if not run.parties:
        return
    waiting = [watched.party for watched in customer.watched.values() if not watched.is_screened]
    screened = [*run.parties, *(it.party for it in customer.watched.values() if it.is_screened)]
    for party in watching.not_among((*waiting, *just_declared), screened):
        if (key := watching.key_of(party)) not in run.remembered:
            message = f"{party.name} was declared while this run was under way, and is not screened yet."
            yield Reason(code=Code.party_not_screened, about=key, message=message, retryable=True)


def _still_open(customer: Customer, run: RunEnded) -> Iterator[Concern]:
    """What only a person can settle, and this run does not show."""
    shown = {hit.hit_id for reason in run.reasons for hit in reason.hits}
    seen_now = {hit.hit_id: hit for hit in run.hits}
    for concern in missed_by(run, customer):
        if not concern.is_open or concern.kind.nature == "unknown":
            continue
        listed = [seen_now.get(hit.hit_id, hit) for hit in concern.hits if hit.hit_id not in run.delisted]
        if not concern.hits or any(
            hit.hit_id not in shown and not customer.is_cleared(hit) for hit in listed
        ):
            yield concern
