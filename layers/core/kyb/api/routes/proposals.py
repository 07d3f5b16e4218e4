"""Acts that wait for a second person."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from kyb.api.acting import act_on
from kyb.api.paging import PageQuery
from kyb.api.routes.customers import CustomersPage
from kyb.api.routing import Area, Caller, Id
from kyb.customers import show
from kyb.customers.acts import record_all, signed
from kyb.customers.find import stored_customer
from kyb.customers.proposals import confirm, require_proposal
from kyb.domain.book.filters import WorldFilter
from kyb.domain.customer.acts.team import Declined
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import Reasoned
from kyb.domain.customer.sent import NewRefusals
from kyb.storage import customer_index

routes = Area()


class ProposalsQuery(WorldFilter, PageQuery):
    pass


@routes.get("/v1/proposals")
def list_proposals(query: Annotated[ProposalsQuery, Query()]) -> CustomersPage:
    """The approver's queue: the customers that have `proposals`, the longest waiting first."""
    customers, cursor = query.page(customer_index.proposing(query.worlds, query.after))
    return CustomersPage(customers=customers, next_cursor=cursor)


@routes.post("/v1/customers/<id>/proposals/<number>/confirmation")
def confirm_proposal(actor: Caller, id: Id, number: int, sent: Reasoned) -> CustomerRecord:
    """Does what was proposed. It takes an approver who is not its author."""
    return show.after_act(confirm(actor, stored_customer(id), number, sent))


@routes.post("/v1/customers/<id>/proposals/<number>/refusal")
def decline_proposal(actor: Caller, id: Id, number: int, sent: Reasoned) -> CustomerRecord:
    """An approver declines it, or its author takes it back."""
    actor.require(Declined.role)
    require_proposal(stored_customer(id), number)
    return act_on(actor, id, Declined, sent, proposal=number)


@routes.post("/v1/customers/<id>/refusals")
def decline_proposals(actor: Caller, id: Id, sent: NewRefusals) -> CustomerRecord:
    """Declines several proposals, or takes them back, with one reason."""
    customer_id = stored_customer(id).customer_id
    refusals = [
        Declined(**signed(actor), proposal=it, reason=sent.reason) for it in dict.fromkeys(sent.proposals)
    ]
    record_all(actor, customer_id, refusals, sent.last_entry)
    return show.after_act(stored_customer(customer_id))
