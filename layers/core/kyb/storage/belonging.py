"""Which customer a run is about."""

from kyb.domain.customer.answer_rules import standing_verification
from kyb.domain.customer.case_rules import as_known_for, as_last_known, inherited
from kyb.domain.customer.review import company_keys, customer_id, demo_twin_id
from kyb.domain.customer.sameness import is_another_company, is_same_company
from kyb.domain.customer.state import Customer
from kyb.domain.customer.verification import Verification
from kyb.domain.errors import BadSetting
from kyb.domain.run.policy import load_policy
from kyb.domain.run.request import Request
from kyb.domain.run.result import Identity, Registration, Result, Run
from kyb.settings import load_settings
from kyb.storage import customer_index, timeline
from kyb.storage.documents import BOUND_RUN, IDENTITY, RUN
from kyb.storage.folder import Folder
from kyb.storage.under_way import note_start


def bound_run(folder: Folder) -> Run:
    """The run with its customer and what it inherits. Ask only after Identify has had its turn."""
    return folder.once(BOUND_RUN, lambda: _bind(folder.require(RUN), folder.get(IDENTITY) or Identity()))


def customer_id_of(result: Result) -> str:
    """A result from before there were customers does not say."""
    if result.customer_id:
        return result.customer_id
    bound = Folder(result.run_id).get(BOUND_RUN)
    return (bound and bound.customer_id) or customer_id(result.request, result.company)


def same_company_elsewhere(own_id: str, request: Request, company: Registration | None) -> list[Customer]:
    """The other customers that are or were this company, each as it last stood while it was."""
    states = (as_last_known(other, request, company) for other in _others(own_id, request, company))
    return [state for state in states if state]


def find_customer(request: Request, company: Registration | None) -> Customer:
    """`customer_id`, but with no reference a company keeps its customer through outages and choices."""
    own = _own_customer(request, company)
    if request.reference or (own.last_entry and is_same_company(own, request, company)):
        return own
    others = [
        other
        for other in _others(own.customer_id, request, company)
        if not other.reference and is_same_company(other, request, company)
    ]
    identified = [other for other in others if other.company]
    if company and others:
        return (identified or others)[0]
    return others[0] if len(others) == 1 else own


def moved_by_choice(customer: Customer, request: Request, chosen: Registration | None) -> str | None:
    """With no reference, two companies that share a name are two customers. Gives the other one's id."""
    if request.reference or not is_another_company(customer.company, chosen):
        return None
    return find_customer(request, chosen).customer_id


def customer_for(run: Run, company: Registration | None, *, is_ambiguous: bool) -> Customer:
    if run.customer_id:
        return timeline.load(run.customer_id)
    if is_ambiguous:
        # It may be any of the candidates, so it must not join the customer of one.
        return _own_customer(run.request, None)
    return find_customer(run.request, company)


def _own_customer(request: Request, company: Registration | None) -> Customer:
    customer = timeline.load(customer_id(request, company))
    if _is_out_of_reach(customer, request):
        return timeline.load(demo_twin_id(customer.customer_id))
    return customer


def _is_out_of_reach(customer: Customer, request: Request) -> bool:
    """The demo must never touch a real customer: its invented list would pass for a delisting."""
    return request.is_demo and customer.last_entry > 0 and not customer.is_demo


def _others(own_id: str, request: Request, company: Registration | None) -> list[Customer]:
    """Those that may be this company, and that have no reference or were ever rejected."""
    known_ids = customer_index.known_as(company_keys(request, company))
    others = (timeline.load(other_id) for other_id in known_ids if other_id != own_id)
    return [other for other in others if not _is_out_of_reach(other, request)]


def _bind(run: Run, identity: Identity) -> Run:
    company = Registration.of(identity.company)
    customer = customer_for(run, company, is_ambiguous=bool(identity.candidates))
    known = as_known_for(customer, company)
    inheritance = {
        "request": inherited(run.request, known),
        "verification": _verification(known, run),
    }
    bound = run.model_copy(update={"customer_id": customer.customer_id, **inheritance})
    note_start(bound)
    return bound


def _verification(customer: Customer, run: Run) -> Verification | None:
    if customer.verification is None:
        return None
    try:
        policy = load_policy(load_settings().policy)
    except BadSetting:
        # The run must still end, and its last step says what is wrong with the file.
        policy = load_policy()
    return standing_verification(customer.under(policy), run.cause, run.created_at)
