"""A customer's records: their export, their retention and their erasure."""

from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query

from kyb.api.paging import PageQuery
from kyb.api.routes.customers import CustomersPage
from kyb.api.routing import Area, Caller, Id
from kyb.customers.erase import erase
from kyb.customers.find import stored_customer
from kyb.customers.retention import past_retention
from kyb.domain.customer import Customer
from kyb.domain.filters import WorldFilter
from kyb.domain.review import Reasoned

routes = Area()


class RetentionQuery(WorldFilter, PageQuery):
    pass


@routes.get("/v1/retention")
def list_past_retention(query: Annotated[RetentionQuery, Query()]) -> CustomersPage:
    """The customers whose retention has ended and that are not erased yet, by name."""
    customers, cursor = query.page(past_retention(query.worlds, query.after))
    return CustomersPage(customers=customers, next_cursor=cursor)


@routes.post("/v1/customers/<id>/erasure")
def erase_customer(actor: Caller, id: Id, sent: Reasoned) -> Customer:
    """Erases all its records and leaves a tombstone, or answers 409 with the ground and the date."""
    return erase(actor, stored_customer(id), sent)
