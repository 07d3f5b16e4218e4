"""Customers. In these routes `id` is a `customer_id` or a `reference`."""

import uuid
from datetime import date
from typing import Annotated

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.params import Query

from kyb.api.paging import PageQuery
from kyb.api.routing import Area, Caller, Id, accepted
from kyb.api.schemas import Accepted
from kyb.customers.acts import current_policy
from kyb.customers.find import customer_as_of, find_customers, stored_customer
from kyb.customers.rate import NewRating, set_rating
from kyb.customers.relationship import close, hold
from kyb.customers.rerun import rerun
from kyb.customers.teamwork import add_note
from kyb.domain.book.filters import CustomerFilter
from kyb.domain.customer.review import NewHold, NewNote, NewRun, Reasoned
from kyb.domain.customer.state import Customer, CustomerSummary
from kyb.domain.value import Value
from kyb.monitoring.records import with_monitoring
from kyb.storage import timeline

routes = Area()


class CustomersQuery(CustomerFilter, PageQuery):
    pass


class CustomersPage(Value):
    customers: tuple[CustomerSummary, ...]
    next_cursor: str | None


class CustomerQuery(Value):
    as_of: date | None = None


@routes.get("/v1/customers")
def list_customers(query: Annotated[CustomersQuery, Query()]) -> CustomersPage:
    """Customers, by name. With `person`, those in whose records that person appears."""
    customers, cursor = query.page(find_customers(query, query.after))
    policy = current_policy()
    return CustomersPage(customers=tuple(each.under(policy) for each in customers), next_cursor=cursor)


@routes.get("/v1/customers/<id>")
def get_customer(id: Id, query: Annotated[CustomerQuery, Query()]) -> Customer:
    """The customer with its cases and its timeline: now, or as it was known at the end of `as_of`."""
    customer = stored_customer(id)
    # Whoever opens a customer mends its place in the queue, if a writer died before doing so.
    timeline.publish(customer)
    known, policy = customer_as_of(customer, query.as_of) if query.as_of else customer, current_policy()
    return with_monitoring(known, policy, query.as_of).under(policy)


@routes.post("/v1/customers/<id>/closure")
def close_customer(actor: Caller, id: Id, sent: Reasoned) -> Customer:
    """Ends the relationship: monitoring stops, and retention starts."""
    return close(actor, stored_customer(id).customer_id, sent).under(current_policy())


@routes.post("/v1/customers/<id>/hold")
def hold_customer(actor: Caller, id: Id, sent: NewHold) -> Customer:
    """Places a legal hold, which stops erasure, or releases it."""
    return hold(actor, stored_customer(id).customer_id, sent).under(current_policy())


@routes.post("/v1/customers/<id>/rating")
def rate_customer(actor: Caller, id: Id, sent: NewRating) -> Customer:
    """Sets the risk rating. It stands until a run shows a new factor and a higher level."""
    return set_rating(actor, stored_customer(id).customer_id, sent).under(current_policy())


@routes.post("/v1/customers/<id>/notes")
def note_on_customer(actor: Caller, id: Id, sent: NewNote) -> Customer:
    """Puts a note on the timeline."""
    return add_note(actor, stored_customer(id).customer_id, sent).under(current_policy())


@routes.post("/v1/customers/<id>/runs", status_code=202)
def check_again(actor: Caller, id: Id, sent: NewRun) -> Response[Accepted]:
    """Starts a run for this customer's company, with the people and trading names that it has."""
    key = sent.idempotency_key or uuid.uuid4().hex
    return accepted(rerun(actor, stored_customer(id), "request", f"asked {key}", fresh=sent.fresh))
