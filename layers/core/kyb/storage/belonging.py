"""Which customer a run is about. A customer is one company for life."""

from collections.abc import Iterator
from typing import NamedTuple

from kyb.domain.customer.history import inherited, is_twin, standing_verification
from kyb.domain.customer.identity import (
    company_keys,
    id_in_other_world,
    id_of_reference,
    ids_of_company,
    is_same_company,
    is_surely_same_company,
    subject_of,
)
from kyb.domain.customer.run_ended import is_renamed
from kyb.domain.customer.state import Customer
from kyb.domain.customer.verification import Verification
from kyb.domain.errors import BadSetting, Conflict
from kyb.domain.run.policy import load_policy
from kyb.domain.run.request import DEMO_MARK, Request, World
from kyb.domain.run.result import Identity, Registration, Result, Run
from kyb.domain.value import now
from kyb.storage import customer_index, erasures, run_list, timeline, under_way
from kyb.storage.documents import BOUND_RUN, IDENTITY, RUN
from kyb.storage.folder import Folder
from kyb.storage.policies import current_policy
from kyb.storage.under_way import Claim, UnderWay


class Place(NamedTuple):
    """A customer that a run might join, which may have no entry yet."""

    under_way: UnderWay
    customer: Customer

    @classmethod
    def of(cls, customer_id: str) -> "Place":
        # In this order, since a run leaves the one only when it is on the other.
        return cls(under_way.read(customer_id), timeline.load(customer_id))

    def admits(self, run: Run, claim: Claim, *, is_named: bool = False) -> bool:
        """One that `is_named`, by the run's reference or a choice, also takes a corrected request."""
        subject, customer = claim.subject, self.customer
        if subject is None:
            return False
        is_same = is_same_company if is_named else is_surely_same_company
        for other in self.under_way.besides(run.run_id):
            if claim.is_ambiguous and other.is_identified:
                return False
            if other.subject and not is_same(other.subject, subject):
                return False
        if customer.runs is None:
            return True
        if customer.world != run.request.world or (claim.is_ambiguous and customer.is_established):
            return False
        is_later = run.created_at >= customer.runs.latest.started_at
        if is_named and is_later and not customer.is_established:
            # A rejection stays with the company that was rejected.
            return customer.rejection is None or is_same_company(customer.subject, subject)
        if run.previous_run_id and customer.runs.latest.status == "needs_input":
            # A choice settles only the request that it was made for.
            return False
        return is_same(customer.subject, subject)

    def has_become_another(self, run: Run, claim: Claim) -> bool:
        """For a run that repeats a request, which has been corrected since."""
        customer, subject = self.customer, claim.subject
        if subject is None:
            return False
        if customer.company:
            # A repeat that was made since then would carry the company's number.
            is_outdated = claim.is_ambiguous and customer.number is not None and not run.request.number
            return is_outdated or not is_same_company(customer.subject, subject)
        rivals = (other.subject for other in self.under_way.besides(run.run_id) if other.is_identified)
        return any(claim.is_ambiguous or not is_same_company(rival, subject) for rival in rivals if rival)


def bound_run(folder: Folder) -> Run:
    """The run with its customer and what it inherits. Ask only after Identify has had its turn."""
    return folder.once(BOUND_RUN, lambda: _bind(folder.require(RUN), folder.get(IDENTITY) or Identity()))


def with_known_kind(run: Run) -> Run:
    """Whether a customer need be in a register at all must be known before it is looked for there."""
    request = run.request
    if request.entity_kind != "company" or request.number:
        return run
    customer = timeline.load(_likely_customer(run))
    if customer.world != request.world:
        return run
    entity_kind = inherited(request, customer, subject_of(request, None)).entity_kind
    return run.model_copy(update={"request": request.model_copy(update={"entity_kind": entity_kind})})


def customer_id_of(result: Result) -> str:
    """A result from before there were customers does not say."""
    if result.customer_id:
        return result.customer_id
    bound = Folder(result.run_id).get(BOUND_RUN)
    return (bound and bound.customer_id) or _first_guess(result.request, Registration.of(result.company))


def claim_of(request: Request, company: Registration | None, *, is_ambiguous: bool = False) -> Claim:
    return Claim(
        at=now(),
        subject=subject_of(request, company),
        is_identified=company is not None,
        is_ambiguous=is_ambiguous,
        declared=tuple(request.parties),
    )


def place_for(run: Run, claim: Claim) -> tuple[Place, str | None]:
    """Also gives the customer that has the request's reference, if that is another."""
    if run.customer_id and run.previous_run_id is None:
        own = Place.of(run.customer_id)
        if not own.has_become_another(run, claim):
            return own, None
    reference = run.request.reference
    holder = holder_of(reference, run.request.world) if reference else None
    # A choice names its successor's customer, unless that has become another company since.
    for named_id in filter(None, (run.customer_id, holder)):
        place = Place.of(named_id)
        if place.admits(run, claim, is_named=True):
            return place, None if named_id == holder else holder
    return place_of_company(run, claim), holder


def place_of_company(run: Run, claim: Claim) -> Place:
    """With no reference, a company keeps its customer through outages and choices."""
    known = [place for place in _known_places(run, claim) if place.admits(run, claim)]
    known.sort(key=lambda place: (place.customer.reference is not None, place.customer.company is None))
    if len(known) == 1 or (known and claim.is_identified):
        return known[0]
    ids = ids_of_company(run.request, claim.subject if claim.is_identified else None)
    return next(place for place in map(Place.of, ids) if place.admits(run, claim))


def holder_of(reference: str, world: World) -> str:
    """The demo and the real book can each have a customer under one reference."""
    own_id = id_of_reference(reference)
    for customer_id in (own_id, id_in_other_world(own_id)):
        customer = timeline.load(customer_id)
        if customer.runs is None or customer.world == world:
            break
    return customer_index.reference_moved_to(reference, world) or customer_id


def twins(customer: Customer, subject: Registration, *, with_news: bool) -> list[Customer]:
    """The other customers that are this company, or only those that have a rejection or a finding."""
    known = customer_index.known_as(company_keys(subject))
    ids = [it.customer_id for it in known if it.has_news or not with_news]
    others = (timeline.load(other_id) for other_id in ids if other_id != customer.customer_id)
    return [other for other in others if is_twin(other, customer, subject)]


def expect(run: Run) -> None:
    # Under an id that is nobody's, no erasure would ever remove the row.
    if Folder(likely := _likely_customer(run)).has(timeline.ENTRY, 1):
        under_way.expect(likely, run.run_id)


def refuse_during_erasure(run: Run) -> None:
    """Its result could not be entered until the deleting has finished."""
    likely = _likely_customer(run)
    if likely in erasures.unfinished() and timeline.load(likely).status == "erased":
        raise Conflict(
            f"Customer {likely} is still being erased. Repeat the erasure to finish it, and then check again."
        )


def run_under_way(customer_id: str) -> str | None:
    """One that has not ended, and is or may turn out to be this customer's."""
    for run_id in [*under_way.read(customer_id).claims, *run_list.open_since(now())]:
        if run_list.is_open(run_id):
            run = Folder(run_id).get(BOUND_RUN) or Folder(run_id).require(RUN)
            if _likely_customer(run) == customer_id:
                return run_id
    return None


def _likely_customer(run: Run) -> str:
    return run.customer_id or _first_guess(run.request, None)


def _first_guess(request: Request, company: Registration | None) -> str:
    return id_of_reference(request.reference) if request.reference else next(ids_of_company(request, company))


def _known_places(run: Run, claim: Claim) -> Iterator[Place]:
    """A request with no reference joins no customer that has one."""
    if claim.subject and not claim.is_ambiguous:
        for known in customer_index.known_as(company_keys(claim.subject)):
            if run.request.reference or not known.has_reference:
                place = Place.of(known.customer_id)
                if place.customer.runs:
                    yield place


def _bind(run: Run, identity: Identity) -> Run:
    claim = claim_of(run.request, Registration.of(identity.company), is_ambiguous=bool(identity.candidates))
    while True:
        place, holder = place_for(run, claim)
        customer = place.customer
        if under_way.write(customer.customer_id, place.under_way, run.run_id, claim):
            break
    subject = subject_of(run.request, Registration.of(identity.company))
    joined = {
        "customer_id": customer.customer_id,
        "reference_holder": holder,
        "request": _with_metadata(inherited(run.request, customer, subject), customer),
        "verification": _verification(customer, run),
    }
    return run.model_copy(update=joined)


def _with_metadata(request: Request, customer: Customer) -> Request:
    """A policy may rate by it, so a request that has none keeps that of the customer's latest run."""
    if customer.runs is None or request.metadata.keys() - {DEMO_MARK}:
        return request
    folder = Folder(customer.runs.latest.run_id)
    latest = folder.get(BOUND_RUN) or folder.get(RUN)
    earlier = latest.request.metadata if latest else {}
    return request.model_copy(update={"metadata": earlier | request.metadata})


def _verification(customer: Customer, run: Run) -> Verification | None:
    if customer.verification is None or is_renamed(customer, run.request):
        return None
    try:
        policy = current_policy()
    except BadSetting:
        # The run must still end, and its last step says what is wrong with the file.
        policy = load_policy()
    return standing_verification(customer.under(policy), run.cause, run.created_at)
